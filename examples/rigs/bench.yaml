# yaml-language-server: $schema=../../docs/rig.schema.json
# A bench as it comes out of the box, to rehearse docs/bring-up.md on: limber emulate --rig examples/rigs/bench.yaml
# Only `virtual` knows what is wrong with it.
servos:
  driver: feetech
  port: virtual
tracker:
  driver: camera
  source: virtual
virtual:
  joints:
    - { zero: 3.1, scale: 1.02 }
    - { zero: -4.3, scale: 0.98 }
    - { zero: 5.6 }
    - { zero: -2.8, direction: -1 } # mounted the other way round
    - { zero: 4.4, scale: 1.03 }
    - { zero: -6.2, scale: 0.97 }
    - { zero: 1.7 }
    - { zero: -3.4, scale: 1.02 }
  tracker:
    latencyMs: 80
    centre: { x: 0.05, y: 0.1 }
    rotation: 25 # degrees
    tilt: 18
    distortion: -0.2 # a barrel
    marker: { ahead: 0.02, right: -0.01 } # the tag is not on the tip
