import { dynamixel2 } from '../../../firmware-protocol/bus/dynamixel2.ts';
import type { FamilyName } from '../../../firmware-protocol/bus/families.ts';
import { FINE_SPEED, feetech } from '../../../firmware-protocol/bus/feetech.ts';
import type { Register } from '../../../firmware-protocol/bus/table.ts';

/** What a servo knows of itself and a host need not: how it leaves the factory, and how it refuses. */
export interface Profile {
  /** The default models, by number. They take turns along the bus. */
  models: readonly number[];
  firmware: number;
  temperatureLimit: number;
  /** The status return level at which it answers everything. One lower it answers reads, and two lower only pings. */
  answersAll: number;
  factory: readonly [Register, number][];
  /** The first and last address of each run that cannot be written. */
  readOnly: readonly [number, number][];
  /** Its stored settings cannot be written while torque is on. */
  locksSettings: boolean;
  /** The error byte for each kind of bad request. Where it is 0, the servo makes the best of it. */
  refusals: Record<'instruction' | 'access' | 'range' | 'limit', number>;
}

export const PROFILES: Record<FamilyName, Profile> = {
  dynamixel1: {
    models: [18, 29],
    firmware: 24,
    temperatureLimit: 75,
    answersAll: 2,
    factory: [],
    readOnly: [
      [0, 2],
      [36, 46],
    ],
    locksSettings: false,
    refusals: { instruction: 0x40, access: 0x08, range: 0x08, limit: 0x02 },
  },
  dynamixel2: {
    models: [30, 1060],
    firmware: 45,
    temperatureLimit: 80,
    answersAll: 2,
    factory: [
      [dynamixel2.registers.mode, 3],
      [dynamixel2.registers.secondaryId, 255],
      [dynamixel2.registers.maxSpeed, 265],
    ],
    readOnly: [
      [0, 6],
      [69, 70],
      [120, 147],
    ],
    locksSettings: true,
    refusals: { instruction: 0x02, access: 0x07, range: 0x04, limit: 0x06 },
  },
  feetech: {
    models: [777],
    firmware: 3,
    temperatureLimit: 70,
    answersAll: 1,
    factory: [
      [feetech.registers.phase, FINE_SPEED | 0b1000],
      [feetech.registers.resolution, 1],
    ],
    readOnly: [
      [0, 4],
      [56, 86],
    ],
    locksSettings: false,
    refusals: { instruction: 0, access: 0, range: 0, limit: 0 },
  },
};
