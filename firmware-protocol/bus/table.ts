import { type Codec, littleEndian, type Span } from './packet.ts';

export interface Register extends Span {
  /** Two's complement, or the number of the bit that gives a magnitude its sign. Unsigned without it. */
  sign?: 'complement' | number;
}

type Common =
  | 'model'
  | 'firmware'
  | 'id'
  | 'statusLevel'
  | 'minPosition'
  | 'maxPosition'
  | 'temperatureLimit'
  | 'maxTorque'
  | 'torqueEnable'
  | 'torqueLimit'
  | 'goal'
  | 'speed'
  | 'position'
  | 'load'
  | 'voltage'
  | 'temperature';

type Optional = 'hardwareError' | 'watchdog' | 'maxSpeed' | 'acceleration';

export type Registers = Record<Common, Register> & Partial<Record<Optional, Register>>;

export interface Model {
  name: string;
  /** The number of positions. The one in the middle is the shaft's centre. */
  steps: number;
  /** Radians from one position to the next. */
  step: number;
  /** Radians a second: the finest change of speed. */
  speedStep: number;
}

/** What the servos that can share a bus have in common: a codec and a control table. */
export interface Family {
  title: string;
  codec: Codec;
  /** The rates that its servos can be set to, most common first. */
  bauds: readonly number[];
  models: Readonly<Record<number, Model>>;
  registers: Registers;
  /** The stored settings, which Limber reads and never writes. */
  settings: Span;
  /** Everything from the torque switch to the temperature. */
  state: Span;
  /** The torque limit and the load at full drive. */
  fullTorque: number;
  /** The name of each bit of `hardwareError`, or of a reply's error byte where there is no such register. */
  errors: Readonly<Record<number, string>>;
  hasSyncRead: boolean;
  /** A latched error stays until the servo is rebooted, which an instruction does. */
  hasReboot: boolean;
  /** After a reboot, a goal alone turns the torque on again, at its full limit. */
  goalTurnsTorqueOn: boolean;
  /** Which stored setting keeps this servo from working as a joint, if any does. */
  unfitSetting(table: ControlTable): string | undefined;
  /** Whether this servo is set to count, and to turn, the other way. */
  isReversed?(table: ControlTable): boolean;
  /** Whether this servo has a `watchdog` that is safe to use. */
  hasWatchdog?(table: ControlTable): boolean;
  /** Counts of the speed register in one `speedStep`, if not 1. */
  speedCounts?(table: ControlTable): number;
  /** What the servo adds to its encoder's reading, if it does not wrap the sum into one turn. */
  homingOffset?(table: ControlTable): number;
}

export function rpm(turnsAMinute: number): number {
  return (turnsAMinute * Math.PI) / 30;
}

export function register(address: number, size = 1, sign?: Register['sign']): Register {
  return { address, size, sign };
}

/** The shortest span that holds all of these. */
export function spanOver(...spans: Span[]): Span {
  const address = Math.min(...spans.map((span) => span.address));
  return { address, size: Math.max(...spans.map((span) => span.address + span.size)) - address };
}

/** A servo's memory, or the host's copy of it. */
export class ControlTable {
  readonly bytes = new Uint8Array(256);

  slice({ address, size }: Span): Uint8Array {
    return this.bytes.slice(address, address + size);
  }

  get({ address, size, sign }: Register): number {
    const raw = littleEndian(this.bytes, address, size);
    if (sign === undefined) return raw;
    if (sign === 'complement') return raw < 256 ** size / 2 ? raw : raw - 256 ** size;
    return raw & (1 << sign) ? 0 - (raw & ~(1 << sign)) : raw;
  }

  set({ address, size, sign }: Register, value: number): this {
    const raw = typeof sign === 'number' && value < 0 ? -value | (1 << sign) : value;
    for (let index = 0; index < size; index++) this.bytes[address + index] = raw >> (8 * index);
    return this;
  }
}
