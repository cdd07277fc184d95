import { protocol1 } from './protocol1.ts';
import { type Family, type Model, register, spanOver } from './table.ts';

// Figures from Feetech's memory table for the STS series; model numbers from LeRobot's tables.
const STEP = Math.PI / 2048;
const sts = (name: string): Model => ({ name, steps: 4096, step: STEP, speedStep: 50 * STEP });

const registers = {
  firmware: register(0),
  model: register(3, 2),
  id: register(5),
  statusLevel: register(8),
  minPosition: register(9, 2),
  maxPosition: register(11, 2),
  temperatureLimit: register(13),
  maxTorque: register(16, 2),
  phase: register(18),
  resolution: register(30),
  mode: register(33),
  torqueEnable: register(40),
  acceleration: register(41),
  goal: register(42, 2, 15),
  speed: register(46, 2, 15),
  torqueLimit: register(48, 2),
  position: register(56, 2, 15),
  load: register(60, 2, 10),
  voltage: register(62),
  temperature: register(63),
  hardwareError: register(65),
};

/** With this bit of `phase`, speed counts in steps a second. Its precision stays 50 steps a second. */
export const FINE_SPEED = 0b100;

export const feetech = {
  title: 'Feetech STS',
  codec: protocol1,
  bauds: [1_000_000, 500_000, 250_000, 128_000, 115_200, 76_800, 57_600, 38_400],
  models: { 777: sts('STS3215'), 2057: sts('STS3235'), 2825: sts('STS3250') },
  registers,
  settings: spanOver(registers.firmware, registers.mode),
  state: spanOver(registers.torqueEnable, registers.hardwareError),
  fullTorque: 1000,
  errors: { 1: 'voltage', 2: 'encoder', 4: 'overheating', 8: 'overcurrent', 32: 'overload' },
  hasSyncRead: true,
  hasReboot: false,
  goalTurnsTorqueOn: true,

  unfitSetting(table) {
    if (table.get(registers.mode) !== 0) return 'is not in position mode; set its operating mode to 0';
    if (table.get(registers.minPosition) >= table.get(registers.maxPosition))
      return 'is in multi-turn mode; set its angle limits within one turn';
    if (table.get(registers.resolution) !== 1) return 'has a scaled encoder; set its angle resolution to 1';
    return undefined;
  },

  speedCounts: (table) => (table.get(registers.phase) & FINE_SPEED ? 50 : 1),
} satisfies Family;
