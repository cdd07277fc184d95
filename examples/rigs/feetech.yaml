# yaml-language-server: $schema=../../docs/rig.schema.json
# Feetech STS servos, under a webcam. See docs/arms/feetech.md.
servos:
  driver: feetech
  port: /dev/ttyACM0 # `limber ports` gives a name that survives replugging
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
