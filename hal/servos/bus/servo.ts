import { LimberError } from '../../../base/errors.ts';
import { clamp, radians } from '../../../base/plane.ts';
import type { Span, Status } from '../../../firmware-protocol/bus/packet.ts';
import { ControlTable, type Family, type Model, type Register } from '../../../firmware-protocol/bus/table.ts';
import type { Range } from '../../model/geometry.ts';
import type { ServoStatus } from '../servos.ts';

const WARM_BELOW_LIMIT_CELSIUS = 15;
/** A reading this far from anywhere that the shaft was heading is not believed at once. */
const SURPRISE = radians(2);
/** Slower than this, a free joint could not be told from a jammed one. The pacing sets the real speed. */
const MIN_SPEED = radians(10);
/** Faster than any of these servos, and within each one's register. */
const MAX_SPEED = radians(660);

/** The name of each error that a servo has latched, from its table and the error byte of its last reply. */
export function errorsOf(family: Family, table: ControlTable, replyError: number): string[] {
  const { hardwareError, temperature, temperatureLimit } = family.registers;
  const bits = hardwareError ? table.get(hardwareError) : replyError;
  const errors = Object.entries(family.errors).flatMap(([bit, name]) => (bits & Number(bit) ? name : []));
  const tooHot = table.get(temperature) >= table.get(temperatureLimit);
  return [...new Set(tooHot ? [...errors, 'overheating'] : errors)];
}

/** One servo as the host knows it. Its angles are its own shaft's, even if it is the mirrored one of a pair. */
export class BusServo {
  /** What the servo is meant to hold in the registers that Limber writes. */
  readonly wanted = new ControlTable();
  /** The last reading that was believed, and when it was taken. */
  angle = Number.NaN;
  readAt = 0;
  /** Its torque has been turned on, so that finding it off means a reboot or a shutdown. */
  powered = false;
  /** Radians a second, at most. */
  speed = MIN_SPEED;
  private replyError = 0;
  private repliedAt = 0;

  /** `table` is the servo's memory as last read, with at least its settings. */
  constructor(
    readonly family: Family,
    readonly model: Model,
    readonly id: number,
    readonly joint: number,
    readonly table: ControlTable,
  ) {}

  get name(): string {
    return `${this.model.name} with ID ${this.id}`;
  }

  /** The angles that it takes as goals. The encoder wraps beyond them, so a goal there would be a turn away. */
  get limits(): Range {
    const { minPosition, maxPosition } = this.family.registers;
    const offset = this.family.homingOffset?.(this.table) ?? 0;
    return {
      min: this.angleOf(Math.max(this.table.get(minPosition), offset)),
      max: this.angleOf(Math.min(this.table.get(maxPosition), offset + this.model.steps - 1)),
    };
  }

  /** It is set to count, and to turn, the other way. */
  get isReversed(): boolean {
    return this.family.isReversed?.(this.table) ?? false;
  }

  get goal(): number {
    return this.angleOf(this.wanted.get(this.family.registers.goal));
  }

  /** Where the shaft should be by now, if it has kept moving since it was read. */
  get expectedAngle(): number {
    const reach = (this.speed * (performance.now() - this.readAt)) / 1000;
    return clamp(this.goal, this.angle - reach, this.angle + reach);
  }

  /** Whether the last reply must be heard again before anything is done about it: Protocol 1.0's checksum is weak. */
  get isSurprising(): boolean {
    const heading = this.powered ? this.goal : this.angle;
    const plausible = clamp(this.reading, Math.min(this.angle, heading), Math.max(this.angle, heading));
    return !(Math.abs(this.reading - plausible) <= SURPRISE) || this.replyError !== 0 || this.problem !== undefined;
  }

  get errors(): string[] {
    return errorsOf(this.family, this.table, this.replyError);
  }

  get problem(): { code: 'servo-error' | 'device-rebooted'; text: string } | undefined {
    const { torqueEnable, torqueLimit } = this.family.registers;
    const { errors } = this;
    if (errors.length > 0) {
      const { celsius, volts } = this.measurements;
      return { code: 'servo-error', text: `reports ${errors.join(' and ')} (${celsius} °C, ${volts} V)` };
    }
    if (!this.powered || (this.holds(torqueEnable) && this.holds(torqueLimit))) return undefined;
    return this.table.get(torqueLimit) === 0
      ? { code: 'servo-error', text: 'has shut down after an alarm' }
      : { code: 'device-rebooted', text: 'has rebooted, as after a dip in its supply' };
  }

  get measurements(): Required<Pick<ServoStatus, 'load' | 'volts' | 'celsius' | 'warm'>> {
    const { load, voltage, temperature, temperatureLimit } = this.family.registers;
    const celsius = this.table.get(temperature);
    return {
      load: Math.abs(this.table.get(load)) / this.family.fullTorque,
      volts: this.table.get(voltage) / 10,
      celsius,
      warm: celsius >= this.table.get(temperatureLimit) - WARM_BELOW_LIMIT_CELSIUS,
    };
  }

  failure(code: LimberError['code'], text: string): LimberError {
    return new LimberError(code, `The ${this.name} (joint ${this.joint}) ${text}`);
  }

  requireFit(): void {
    const { problem } = this;
    if (problem) throw this.failure(problem.code, `${problem.text}.`);
  }

  /** Whether the register, as last read, has what is wanted of it. */
  holds(register: Register): boolean {
    return this.table.get(register) === this.wanted.get(register);
  }

  accepts(angle: number): boolean {
    const { min, max } = this.limits;
    return Math.abs(angle - clamp(angle, min, max)) < this.model.step / 2;
  }

  aim(angle: number): void {
    const { min, max } = this.limits;
    const position = Math.round(clamp(angle, min, max) / this.model.step) + this.model.steps / 2;
    this.wanted.set(this.family.registers.goal, position);
  }

  /** Rounds up, and never to 0, which means full speed. */
  limitSpeed(speed: number): void {
    const { speedStep } = this.model;
    const { maxSpeed } = this.family.registers;
    const most = maxSpeed ? this.table.get(maxSpeed) : MAX_SPEED / speedStep;
    const steps = Math.ceil(clamp(Math.max(speed, MIN_SPEED) / speedStep, 1, Math.max(most, 1)));
    this.speed = steps * speedStep;
    this.wanted.set(this.family.registers.speed, steps * (this.family.speedCounts?.(this.table) ?? 1));
  }

  /** Stays below the limit that the servo boots with, so that a reboot shows. */
  limitTorque(share: number): void {
    const { torqueLimit, maxTorque } = this.family.registers;
    const limit = Math.min(Math.round(share * this.family.fullTorque), this.table.get(maxTorque) - 1);
    this.wanted.set(torqueLimit, Math.max(0, limit));
  }

  record({ address }: Span, { error, data }: Status): void {
    this.table.bytes.set(data, address);
    this.replyError = error;
    this.repliedAt = performance.now();
  }

  believe(): void {
    this.angle = this.reading;
    this.readAt = this.repliedAt;
  }

  private get reading(): number {
    const position = this.table.get(this.family.registers.position);
    const offset = this.family.homingOffset?.(this.table);
    if (offset === undefined) return this.angleOf(position);
    // With torque off, these servos count whole turns too, and forget them when it comes on.
    return this.angleOf(((position - offset) & (this.model.steps - 1)) + offset);
  }

  private angleOf(position: number): number {
    return (position - this.model.steps / 2) * this.model.step;
  }
}
