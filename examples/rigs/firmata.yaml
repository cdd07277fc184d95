# yaml-language-server: $schema=../../docs/rig.schema.json
# Hobby servos on an Arduino that runs StandardFirmata, under a webcam. See docs/arms/firmata.md.
servos:
  driver: firmata
  port: /dev/ttyACM0 # `limber ports` gives a name that survives replugging
  pins: [2, 3, 4, 5, 6, 7, 8, 9] # from the base
  pulses: [600, 2400] # microseconds, from the servos' data sheet
  sweep: 180 # degrees between those two
tracker:
  driver: camera
  source: /dev/video0
geometry:
  links: [0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775] # metres, from shaft to shaft
  linkWidth: 0.035
speed: 30 # degrees a second
# `limber calibrate` adds the joints' zeros, directions and stops, and `limber register` the camera's frame.
