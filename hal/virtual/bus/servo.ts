import { clamp } from '../../../base/plane.ts';
import { WATCHDOG_TRIPPED, WATCHDOG_UNIT_MS } from '../../../firmware-protocol/bus/dynamixel2.ts';
import type { Span } from '../../../firmware-protocol/bus/packet.ts';
import {
  ControlTable,
  type Family,
  type Model,
  type Register,
  type Registers,
} from '../../../firmware-protocol/bus/table.ts';
import type { Profile } from './profiles.ts';

const ALERT = 0x80;
/** The error at which a servo pushes as hard as it may, in radians. */
const FULL_PUSH = 0.1;

/** One servo's control table and the rules that guard it. Its public fields are its glitches. */
export class VirtualServo {
  /** Stored settings written here survive a reboot. */
  readonly table = new ControlTable();
  /** Its cable is loose: it neither hears nor answers. */
  silent = false;
  /** At its temperature limit, it latches an error. */
  celsius = 30;
  volts = 12;
  /** Its shaft angle when its joint's is 0, for a horn that is fitted askew. */
  horn = 0;
  private readonly registers: Registers;
  private readonly model: Model;
  private errors = 0;
  private angle = 0;

  constructor(
    private readonly family: Family,
    private readonly profile: Profile,
    id: number,
    model: number,
    private readonly facing: 1 | -1,
  ) {
    const { registers } = family;
    this.registers = registers;
    this.model = family.models[model];
    this.table
      .set(registers.model, model)
      .set(registers.firmware, profile.firmware)
      .set(registers.id, id)
      .set(registers.statusLevel, profile.answersAll)
      .set(registers.maxPosition, this.model.steps - 1)
      .set(registers.temperatureLimit, profile.temperatureLimit)
      .set(registers.maxTorque, family.fullTorque);
    for (const [register, value] of profile.factory) this.table.set(register, value);
  }

  get id(): number {
    return this.table.get(this.registers.id);
  }

  get torqueOn(): boolean {
    return this.table.get(this.registers.torqueEnable) === 1 && this.table.get(this.registers.torqueLimit) > 0;
  }

  /** How hard it pushes, as a share of its full torque. */
  get load(): number {
    return Math.abs(this.table.get(this.registers.load)) / this.family.fullTorque;
  }

  /** The joint's shaft angle that it drives toward. */
  get target(): number {
    const { goal, minPosition, maxPosition } = this.registers;
    const position = clamp(this.table.get(goal), this.table.get(minPosition), this.table.get(maxPosition));
    return this.direction * ((position - this.offset - this.model.steps / 2) * this.model.step - this.horn);
  }

  /** Radians a second. */
  get speedLimit(): number {
    const counts = Math.abs(this.table.get(this.registers.speed)) / (this.family.speedCounts?.(this.table) ?? 1);
    return counts === 0 ? Number.POSITIVE_INFINITY : Math.max(1, Math.floor(counts)) * this.model.speedStep;
  }

  /** The silence after which it halts. */
  get watchdogMs(): number {
    const units = this.registers.watchdog && this.torqueOn ? this.table.get(this.registers.watchdog) : 0;
    return units > 0 ? units * WATCHDOG_UNIT_MS : Number.POSITIVE_INFINITY;
  }

  /** The error byte of its replies, for a request that was fine. */
  get alert(): number {
    return this.family.codec.width === 2 && this.errors ? ALERT : this.errors;
  }

  /** How many of these it answers: pings, reads, and everything else. */
  get answers(): number {
    return this.table.get(this.registers.statusLevel) + 3 - this.profile.answersAll;
  }

  /** Forgets all but its stored settings, as after a brown-out. */
  reboot(): void {
    const { torqueEnable, torqueLimit, maxTorque, statusLevel, goal } = this.registers;
    this.errors = 0;
    this.table.bytes.fill(0, torqueEnable.address);
    this.table.set(torqueLimit, this.table.get(maxTorque)).set(goal, this.position);
    if (statusLevel.address > torqueEnable.address) this.table.set(statusLevel, this.profile.answersAll);
    this.sense();
  }

  /** Raises `voltage`, `overheating` or `overload`, and shuts the motor down. It still answers. */
  latch(error: string): void {
    const { hardwareError, torqueEnable, torqueLimit } = this.registers;
    this.errors |= Number(Object.entries(this.family.errors).find(([, name]) => name === error)?.[0]);
    if (hardwareError) this.table.set(hardwareError, this.errors).set(torqueEnable, 0);
    else this.table.set(torqueLimit, 0);
  }

  tripWatchdog(): void {
    const { watchdog, goal } = this.registers;
    if (watchdog) this.table.set(watchdog, WATCHDOG_TRIPPED).set(goal, this.position);
  }

  /** Takes its measurements, with its joint's shaft at `shaft`. */
  sense(shaft = this.direction * (this.angle - this.horn)): void {
    const { position, load, voltage, temperature, temperatureLimit, torqueLimit } = this.registers;
    this.angle = this.direction * shaft + this.horn;
    if (this.celsius >= this.table.get(temperatureLimit)) this.latch('overheating');
    const push = this.torqueOn ? (this.direction * (this.target - shaft)) / FULL_PUSH : 0;
    this.table
      .set(position, this.position)
      .set(load, Math.round(clamp(push, -1, 1) * this.table.get(torqueLimit)))
      .set(voltage, Math.round(10 * this.volts))
      .set(temperature, this.celsius);
  }

  /** Returns the error byte of a refusal, or 0. */
  write(address: number, data: Uint8Array): number {
    const { torqueEnable, torqueLimit, goal, hardwareError } = this.registers;
    const written = { address, size: data.length };
    const before = this.table.bytes.slice();
    if (this.isReadOnly(written)) return this.profile.refusals.access;
    const tripped = this.registers.watchdog && this.table.get(this.registers.watchdog) === WATCHDOG_TRIPPED;
    if (tripped && (overlaps(written, goal) || overlaps(written, torqueLimit))) return this.profile.refusals.range;

    this.table.bytes.set(data, address);
    const refusal = this.checkValues(written);
    if (refusal) {
      this.table.bytes.set(before);
      return refusal;
    }
    if (overlaps(written, goal) && this.family.goalTurnsTorqueOn) this.table.set(torqueEnable, 1);
    // Under Protocol 1.0, giving the torque limit back ends an alarm. The others stay off until they reboot.
    if (!hardwareError && overlaps(written, torqueLimit)) this.errors = 0;
    else if (hardwareError && this.errors) this.table.set(torqueEnable, 0);
    this.sense();
    return 0;
  }

  private isReadOnly(written: Span): boolean {
    const { torqueEnable } = this.registers;
    if (written.address + written.size > this.table.bytes.length) return true;
    if (this.profile.locksSettings && this.table.get(torqueEnable) && written.address < torqueEnable.address)
      return true;
    return this.profile.readOnly.some(([first, last]) => overlaps(written, { address: first, size: last - first + 1 }));
  }

  private checkValues(written: Span): number {
    const { goal, minPosition, maxPosition, torqueEnable, torqueLimit } = this.registers;
    const outside = (register: Register, min: number, max: number): boolean =>
      overlaps(written, register) && (this.table.get(register) < min || this.table.get(register) > max);
    if (outside(goal, this.table.get(minPosition), this.table.get(maxPosition))) return this.profile.refusals.limit;
    const outOfRange = outside(torqueEnable, 0, 1) || outside(torqueLimit, 0, this.family.fullTorque);
    return outOfRange ? this.profile.refusals.range : 0;
  }

  private get direction(): number {
    return this.family.isReversed?.(this.table) ? -this.facing : this.facing;
  }

  private get offset(): number {
    return this.family.homingOffset?.(this.table) ?? 0;
  }

  private get position(): number {
    const { steps, step } = this.model;
    const position = Math.round(this.angle / step) + steps / 2;
    const countsTurns = this.family.homingOffset && !this.table.get(this.registers.torqueEnable);
    if (countsTurns) return position + this.offset;
    // An AX's potentiometer ends where the others' encoders wrap.
    return (steps * step < 6 ? clamp(position, 0, steps - 1) : position & (steps - 1)) + this.offset;
  }
}

function overlaps(a: Span, b: Span): boolean {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}
