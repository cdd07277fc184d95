# yaml-language-server: $schema=../../docs/rig.schema.json
# Eight hobby servos on an Arduino Uno or Nano with Limber's firmware, under a webcam. See docs/arms/arduino.md.
servos:
  driver: line
  port: /dev/ttyACM0 # `limber ports` gives a name that survives replugging
tracker:
  driver: camera
  source: /dev/video0
geometry:
  links: [0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775] # metres, from shaft to shaft
  linkWidth: 0.035
speed: 30 # degrees a second
settleMs: 300 # hobby servos trail their pulses, and nothing measures that
# `limber calibrate` adds the joints' zeros, directions and stops, and `limber register` the camera's frame.
