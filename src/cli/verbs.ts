/** Each verb is a module in verbs/ that exports `define(command)`. */
export const VERBS: Record<string, string> = {
  adapt: 'recover from damage in a few trials',
  serve: 'run the REST service and the dashboard',
  campaign: 'run damages × targets × seeds × strategies',
  runs: 'list, show, export and replay stored runs',
  map: 'build, inspect, convert and plot archives',
  ports: 'list serial devices',
  init: 'write a rig file',
  doctor: 'check a rig, and say what to fix',
  jog: 'move one joint',
  calibrate: "record the joints' zeros, directions and stops",
  register: "fit the tracker's frame to the arm",
  tags: 'print markers for the camera tracker',
  emulate: 'serve virtual devices on serial ports',
  morph: 'evolve and score self-replicating modular robots',
};
