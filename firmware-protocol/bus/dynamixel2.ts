import { MAX_ID } from './packet.ts';
import { protocol2 } from './protocol2.ts';
import { type Family, register, rpm, spanOver } from './table.ts';

// Figures from the ROBOTIS e-Manual's pages for the MX-28 (2.0) and the X series; model numbers from DynamixelSDK.
const NAMES = {
  30: 'MX-28',
  311: 'MX-64',
  321: 'MX-106',
  1000: 'XH430-W350',
  1001: 'XD430-T350',
  1010: 'XH430-W210',
  1011: 'XD430-T210',
  1020: 'XM430-W350',
  1030: 'XM430-W210',
  1040: 'XH430-V350',
  1050: 'XH430-V210',
  1060: 'XL430-W250',
  1070: 'XC430-W150',
  1080: 'XC430-W240',
  1090: '2XL430-W250',
  1100: 'XH540-W270',
  1101: 'XD540-T270',
  1110: 'XH540-W150',
  1111: 'XD540-T150',
  1120: 'XM540-W270',
  1130: 'XM540-W150',
  1140: 'XH540-V270',
  1150: 'XH540-V150',
  1160: '2XC430-W250',
  1170: 'XW540-T260',
  1180: 'XW540-T140',
  1190: 'XL330-M077',
  1200: 'XL330-M288',
  1210: 'XC330-T181',
  1220: 'XC330-T288',
  1230: 'XC330-M181',
  1240: 'XC330-M288',
  1270: 'XW430-T333',
  1310: 'XW540-H260',
};

const registers = {
  model: register(0, 2),
  firmware: register(6),
  id: register(7),
  driveMode: register(10),
  mode: register(11),
  secondaryId: register(12),
  homingOffset: register(20, 4, 'complement'),
  temperatureLimit: register(31),
  maxTorque: register(36, 2),
  maxSpeed: register(44, 4),
  maxPosition: register(48, 4),
  minPosition: register(52, 4),
  startup: register(60),
  torqueEnable: register(64),
  statusLevel: register(68),
  hardwareError: register(70),
  watchdog: register(98, 1, 'complement'),
  // Goal PWM and Present PWM: every model has these, whereas address 126 is a load on some and a current on others.
  torqueLimit: register(100, 2, 'complement'),
  acceleration: register(108, 4),
  speed: register(112, 4),
  goal: register(116, 4, 'complement'),
  load: register(124, 2, 'complement'),
  position: register(132, 4, 'complement'),
  voltage: register(144, 2),
  temperature: register(146),
};

export const WATCHDOG_UNIT_MS = 20;
/** What the watchdog register holds once it has tripped. Goals are then read-only until it is set to 0. */
export const WATCHDOG_TRIPPED = -1;
const POSITION_CONTROL = 3;
/** The bits of `driveMode`. An MX-106 has the first two under Protocol 1.0 as well. */
export const DRIVE_MODE = { reverse: 1, slave: 2, timeBased: 4, torqueOnByGoal: 8 };
export const SLAVE_FAULT = 'is the slave of a dual joint, and ignores goals; set its Drive Mode to master';
const STARTUP_TORQUE_ON = 1;

export const dynamixel2 = {
  title: 'Dynamixel Protocol 2.0',
  codec: protocol2,
  bauds: [57_600, 1_000_000, 115_200, 2_000_000, 3_000_000, 4_000_000, 9600],
  models: Object.fromEntries(
    Object.entries(NAMES).map(([number, name]) => [
      number,
      { name, steps: 4096, step: Math.PI / 2048, speedStep: rpm(0.229) },
    ]),
  ),
  registers,
  settings: spanOver(registers.model, registers.startup),
  state: spanOver(registers.torqueEnable, registers.temperature),
  fullTorque: 885,
  errors: { 1: 'voltage', 4: 'overheating', 8: 'encoder', 16: 'electrical shock', 32: 'overload' },
  hasSyncRead: true,
  hasReboot: true,
  goalTurnsTorqueOn: false,

  unfitSetting(table) {
    if (table.get(registers.mode) !== POSITION_CONTROL)
      return 'is not in position control; set its Operating Mode to 3';
    const driveMode = table.get(registers.driveMode);
    if (driveMode & DRIVE_MODE.slave) return SLAVE_FAULT;
    if (driveMode & DRIVE_MODE.timeBased) return 'has a time-based profile; set its Drive Mode to a velocity-based one';
    if (driveMode & DRIVE_MODE.torqueOnByGoal)
      return 'would switch itself on; clear Torque On by Goal Update in its Drive Mode';
    if (table.get(registers.firmware) >= 45 && table.get(registers.startup) & STARTUP_TORQUE_ON)
      return 'switches itself on when it boots; clear Startup Torque On in its Startup Configuration';
    if (table.get(registers.secondaryId) <= MAX_ID)
      return "may take another servo's goals; set its Secondary ID to 255";
    return undefined;
  },

  isReversed: (table) => (table.get(registers.driveMode) & DRIVE_MODE.reverse) !== 0,

  // With a homing offset, a tripped watchdog has been seen to set a servo running (DynamixelSDK issue 584).
  hasWatchdog: (table) => table.get(registers.firmware) >= 38 && table.get(registers.homingOffset) === 0,

  homingOffset(table) {
    // In position control, the servo ignores an offset of more than a quarter turn.
    const offset = table.get(registers.homingOffset);
    return Math.abs(offset) <= 1024 ? offset : 0;
  },
} satisfies Family;
