#!/usr/bin/env python3
"""Drives a Limber run with your own optimiser. Needs only Python's standard library.

    python3 external-optimiser.py http://127.0.0.1:8080 [--target X Y] [--max-trials N]

Limber guards, measures and stores each trial, and ends the run when the tip is on the target or the budget is spent.
Put your own method in the place of `compass_search`. If the service needs a token, set LIMBER_TOKEN.
"""

import argparse
import json
import math
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

# The token goes straight to the service, never through a proxy.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def compass_search(joints):
    """Yields controllers, and is sent each one's distance to the target: infinite if it was refused or not seen."""
    best, step = [0.5] * joints, 0.1
    least = yield best
    while True:
        before = least
        for joint in range(joints):
            for change in (step, -step):
                candidate = best.copy()
                candidate[joint] = min(1, max(0, best[joint] + change))
                distance = yield candidate
                if distance < least:
                    best, least = candidate, distance
                    break
        if least == before:
            step /= 2


class Problem(Exception):
    def __init__(self, body):
        super().__init__(body["detail"])
        self.code = body["code"]


def call(method, url, body=None):
    # With one key for all attempts, a retry after a lost answer does not move the arm again.
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    if token := os.environ.get("LIMBER_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    data = None if body is None else json.dumps(body).encode()
    for attempts_left in (2, 1, 0):
        try:
            with opener.open(urllib.request.Request(url, data, headers, method=method), timeout=60) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise Problem(json.load(error)) from None
        except OSError:
            if not attempts_left:
                raise
            time.sleep(1)


def optimise(url, joints):
    search = compass_search(joints)
    controller = next(search)
    while True:
        try:
            trial = call("POST", f"{url}/trials", {"controller": controller})
        except Problem as problem:
            if problem.code != "refused":
                raise
            controller = search.send(math.inf)
            continue
        distance = math.inf if trial["distance"] is None else trial["distance"]
        print(f"trial {trial['number']}: {100 * distance:.1f} cm from the target", file=sys.stderr)
        if trial["runStatus"] != "running":
            return
        controller = search.send(distance)


def main():
    parser = argparse.ArgumentParser(description="Drives a Limber run with a compass search.")
    parser.add_argument("service", help="such as http://127.0.0.1:8080")
    parser.add_argument("--target", nargs=2, type=float, default=[0, 0.62], metavar=("X", "Y"), help="in metres")
    parser.add_argument("--max-trials", type=int, default=100)
    options = parser.parse_args()

    runs = f"{options.service.rstrip('/')}/api/runs"
    settings = {"strategy": "external", "target": dict(zip("xy", options.target)), "maxTrials": options.max_trials}
    run = call("POST", runs, {**settings, "label": "compass search"})
    url = f"{runs}/{run['id']}"
    try:
        optimise(url, len(run["geometry"]["links"]))
    finally:
        # An open run keeps the arm from everyone else.
        run = call("GET", url)
        if run["status"] in ("running", "paused"):
            run = call("POST", f"{url}/cancel")
    print(f"{run['id']}: {run['status']} after {len(run['trials'])} trials")
    return run["status"] == "recovered"


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (Problem, OSError) as error:
        sys.exit(f"Limber: {error}")
