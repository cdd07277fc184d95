# yaml-language-server: $schema=../../docs/rig.schema.json
# Dynamixel AX or MX servos on Protocol 1.0, under a webcam. See docs/arms/dynamixel.md.
servos:
  driver: dynamixel1
  port: /dev/ttyUSB0 # `limber ports` gives a name that survives replugging
  baud: 1000000 # an AX leaves the factory at this rate, an MX at 57600
  ids: [[1, 2], 3, 4, 5, 6, 7, 8, 9] # from the base, where two servos face each other
  torque: 0.3 # of full torque
tracker:
  driver: camera
  source: /dev/video0
geometry:
  links: [0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775] # metres, from shaft to shaft
  linkWidth: 0.035
speed: 30 # degrees a second
# `limber calibrate` adds the joints' zeros, directions and stops, and `limber register` the camera's frame.
