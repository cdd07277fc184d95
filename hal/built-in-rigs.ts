import type { RigSettingsInput } from './rig-schema.ts';
import { VIRTUAL_CAMERA_FRAME } from './virtual/tracker-options.ts';

const port = 'virtual';
const joints = Array.from({ length: 8 }, () => ({ min: -140, max: 140 }));

const mockSerial: RigSettingsInput = {
  servos: { driver: 'line', port },
  tracker: { driver: 'line', port, latencyMs: 0 },
  frame: 'arm',
  joints,
  calibrated: true,
  speed: 180,
  settleMs: 50,
  virtual: {},
};

/** Each is what a rig file could say. Their stops leave room for a 45° offset at either end of a gene's range. */
export const BUILT_IN_RIGS: Readonly<Record<string, RigSettingsInput>> = {
  sim: { servos: { driver: 'sim' }, tracker: { driver: 'sim' }, joints, guard: false },
  'mock-serial': mockSerial,
  'mock-firmata': { ...mockSerial, servos: { driver: 'firmata', port, pulses: [500, 2500], sweep: 300 } },
  'mock-dynamixel1': { ...mockSerial, servos: { driver: 'dynamixel1', port } },
  'mock-dynamixel2': { ...mockSerial, servos: { driver: 'dynamixel2', port } },
  'mock-feetech': { ...mockSerial, servos: { driver: 'feetech', port } },
  'mock-camera': {
    ...mockSerial,
    tracker: { driver: 'camera', source: port, latencyMs: 0 },
    frame: VIRTUAL_CAMERA_FRAME,
  },
};
