# yaml-language-server: $schema=../../docs/rig.schema.json
# Dynamixel X or MX servos on Protocol 2.0, under a webcam. See docs/arms/dynamixel.md.
servos:
  driver: dynamixel2
  port: /dev/ttyUSB0 # `limber ports` gives a name that survives replugging
  baud: 57600 # the factory's rate; servos that are set to 1000000 move more smoothly
  ids: [1, 2, 3, 4, 5, 6, 7, 8] # from the base
  torque: 0.3 # of full torque
tracker:
  driver: camera
  source: /dev/video0
geometry:
  links: [0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775, 0.0775] # metres, from shaft to shaft
  linkWidth: 0.035
speed: 30 # degrees a second
# `limber calibrate` adds the joints' zeros, directions and stops, and `limber register` the camera's frame.
