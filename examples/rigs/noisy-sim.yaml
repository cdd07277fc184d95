# yaml-language-server: $schema=../../docs/rig.schema.json
# A simulated arm with the flaws of a real one, for campaigns.
servos:
  driver: sim
  bias: 1 # degrees; each seed draws its own error for every joint
tracker:
  driver: sim
  noise: 0.002 # metres
joints:
  - &joint { min: -140, max: 140 } # room for a 45° offset
  - *joint
  - *joint
  - *joint
  - *joint
  - *joint
  - *joint
  - *joint
