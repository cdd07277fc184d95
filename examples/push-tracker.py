#!/usr/bin/env python3
"""Posts positions to Limber's push tracker. Needs only Python's standard library.

    my-motion-capture | python3 push-tracker.py http://127.0.0.1:8080

Each input line is `x,y,time`: the marker's position, and the Unix time at which this machine saw it. While the
marker is hidden, x and y are `nan`. To use your own system's SDK instead, call `push` from its frame callback.
If the service asks for a token, put it in LIMBER_TOKEN.
"""

import json
import math
import os
import sys
import time
import urllib.error
import urllib.request

# Positions and the token go straight to the service, never through a proxy.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def push(service, x, y, seen_at):
    if math.isnan(x + y):
        x = y = None
    # Sending the age, not the time, means that this clock and the service's need not agree.
    body = {"x": x, "y": y, "ageMs": max(0, 1000 * (time.time() - seen_at))}
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("LIMBER_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    request = urllib.request.Request(f"{service.rstrip('/')}/api/tracker/positions", json.dumps(body).encode(), headers)
    try:
        opener.open(request, timeout=5).close()
    except urllib.error.HTTPError as error:
        print(f"Limber refused a position: {error.read().decode()}", file=sys.stderr)
    except OSError as error:
        print(f"Cannot reach Limber: {error}", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for line in sys.stdin:
        if line.strip():
            push(sys.argv[1], *map(float, line.split(",")))
