# docker compose up                            a virtual arm, at http://127.0.0.1:8080
# docker compose --profile hardware up arm     a real one, at http://127.0.0.1:8090
# docker compose exec limber cat /data/token   the token, unless you set LIMBER_TOKEN

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  # Time to stop the arm and close the store.
  stop_grace_period: 15s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    LIMBER_TOKEN: ${LIMBER_TOKEN:-}

services:
  limber:
    <<: *service
    command: [serve, --host, 0.0.0.0, --allow-host, limber, --rig, mock-serial]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

  arm:
    <<: *service
    profiles: [hardware]
    command: [serve, --host, 0.0.0.0, --allow-host, arm, --rig, /config/rig.yaml]
    ports: ["127.0.0.1:8090:8080"]
    volumes:
      - data:/data
      - type: bind
        source: ${LIMBER_RIG:-./rig.yaml}
        target: /config/rig.yaml
        read_only: true
        bind: { create_host_path: false }
    # The paths that the rig file names. Remove the second unless the tracker is on a serial port.
    devices:
      - ${LIMBER_SERVOS:-/dev/ttyACM0}:${LIMBER_SERVOS:-/dev/ttyACM0}
      - ${LIMBER_TRACKER:-/dev/ttyUSB0}:${LIMBER_TRACKER:-/dev/ttyUSB0}
    # The group that owns those devices on the host: `stat -c %g /dev/ttyACM0`. 20 is Debian's dialout.
    group_add: ["${LIMBER_SERIAL_GID:-20}"]

volumes:
  data:
