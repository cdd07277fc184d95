import { DRIVE_MODE, SLAVE_FAULT } from './dynamixel2.ts';
import { protocol1 } from './protocol1.ts';
import { type ControlTable, type Family, type Model, register, rpm, spanOver } from './table.ts';

// Figures from the ROBOTIS e-Manual's pages for the AX-18A and the MX-28.
const ax = (name: string): Model => ({ name, steps: 1024, step: (5 * Math.PI) / 3 / 1023, speedStep: rpm(0.111) });
const mx = (name: string): Model => ({ name, steps: 4096, step: Math.PI / 2048, speedStep: rpm(0.114) });

const registers = {
  model: register(0, 2),
  firmware: register(2),
  id: register(3),
  minPosition: register(6, 2),
  maxPosition: register(8, 2),
  driveMode: register(10),
  temperatureLimit: register(11),
  maxTorque: register(14, 2),
  statusLevel: register(16),
  torqueEnable: register(24),
  goal: register(30, 2),
  speed: register(32, 2),
  torqueLimit: register(34, 2),
  position: register(36, 2),
  load: register(40, 2, 10),
  voltage: register(42),
  temperature: register(43),
};

/** Only the MX-106 has one. */
const driveMode = (table: ControlTable): number =>
  table.get(registers.model) === 320 ? table.get(registers.driveMode) : 0;

export const dynamixel1 = {
  title: 'Dynamixel Protocol 1.0',
  codec: protocol1,
  bauds: [1_000_000, 57_600, 115_200, 500_000, 400_000, 250_000, 200_000, 19_200, 9600],
  models: { 12: ax('AX-12A'), 18: ax('AX-18A'), 29: mx('MX-28'), 310: mx('MX-64'), 320: mx('MX-106') },
  registers,
  settings: spanOver(registers.model, registers.statusLevel),
  state: spanOver(registers.torqueEnable, registers.temperature),
  fullTorque: 1023,
  errors: { 1: 'voltage', 4: 'overheating', 32: 'overload' },
  hasSyncRead: false,
  hasReboot: false,
  goalTurnsTorqueOn: true,

  unfitSetting(table) {
    if (table.get(registers.minPosition) >= table.get(registers.maxPosition))
      return 'is in wheel or multi-turn mode; set its angle limits for joint mode';
    return driveMode(table) & DRIVE_MODE.slave ? SLAVE_FAULT : undefined;
  },

  isReversed: (table) => (driveMode(table) & DRIVE_MODE.reverse) !== 0,
} satisfies Family;
