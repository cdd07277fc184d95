import { LimberError } from '../../../base/errors.ts';
import { degrees, radians } from '../../../base/plane.ts';
import { WATCHDOG_UNIT_MS } from '../../../firmware-protocol/bus/dynamixel2.ts';
import { INSTRUCTION, type Span, type Status } from '../../../firmware-protocol/bus/packet.ts';
import { type Register, type Registers, spanOver } from '../../../firmware-protocol/bus/table.ts';
import { pause, TICK_MS } from '../pacing.ts';
import type { Bus } from './bus.ts';
import type { BusServo } from './servo.ts';

const WATCHDOG_MS = 500;
export const MAX_WRITES = 8;
const HALT_POLLS = 25;
const REBOOT_MS = 500;
/** Slower than any joint that is being driven, and more than an encoder's jitter. */
const STILL_PER_TICK = radians(0.1);
/** A servo that rests further than this from its goal keeps pushing, and warms up. */
const STRAIN = radians(1);

/** The servos on one bus, driven together. Writes are unacknowledged, so whatever matters is read back. */
export class Chain {
  private readonly registers: Registers;
  private turn = 0;
  /** Aborts when torque goes off, so that no goal that was waiting for the bus turns it on again. */
  private torque = new AbortController();

  constructor(
    private readonly bus: Bus,
    public servos: readonly BusServo[],
  ) {
    this.registers = bus.family.registers;
  }

  get powered(): boolean {
    return this.servos.every((servo) => servo.powered);
  }

  /** Turns torque off, limits it, and clears the errors that can be cleared. */
  async reset(torqueShare: number): Promise<void> {
    await this.release();
    const latched = this.servos.filter((servo) => this.bus.family.hasReboot && servo.errors.length > 0);
    for (const { id } of latched) await this.bus.command(id, INSTRUCTION.reboot);
    if (latched.length > 0) await pause(REBOOT_MS);
    for (const servo of this.servos) servo.limitTorque(torqueShare);
    await this.limitTorque();
  }

  /** Stops talking to some servos. */
  drop(which: (servo: BusServo) => boolean): void {
    this.servos = this.servos.filter((servo) => !which(servo));
  }

  /** Reads all servos, and resolves to the silent ones. Fails if that is all of them. */
  async survey(): Promise<BusServo[]> {
    const silent = await this.read(this.servos);
    if (silent.length === this.servos.length) await this.requireAnswers(silent);
    return silent;
  }

  /** For an idle arm: feeds the watchdogs and notices faults. With torque off, only a dead bus is one. */
  async keepInTouch(signal: AbortSignal): Promise<void> {
    if (this.powered) await this.poll(this.servos, signal);
    else if ((await this.read(this.nextInTurn(), signal)).length > 0) await this.survey();
  }

  /** Reads each servo's state, or just a `span` with its position, and fails if one is silent or unfit to move. */
  async inspect(signal?: AbortSignal, servos = this.servos, span?: Span): Promise<void> {
    await this.requireAnswers(await this.read(servos, signal, span));
    for (const servo of servos) servo.requireFit();
    if (!span) await this.rearmWatchdogs(servos, signal);
  }

  /** Inspects about a tick's worth of these servos, `urgent` ones first, and resolves to those that it has read. */
  async poll(servos: readonly BusServo[], signal: AbortSignal, urgent: BusServo[] = []): Promise<readonly BusServo[]> {
    const { hasSyncRead, goalTurnsTorqueOn } = this.bus.family;
    if (hasSyncRead) {
      // Where a reboot leaves torque off there is no hurry to see it, so the long state is read in turns.
      await this.inspect(signal, servos, goalTurnsTorqueOn ? undefined : this.registers.position);
      await this.inspect(signal, this.nextInTurn());
      return servos;
    }
    const until = performance.now() + TICK_MS / 2;
    const polled: BusServo[] = [];
    for (const servo of new Set([urgent, servos].flatMap((some) => some.toSorted((a, b) => a.readAt - b.readAt)))) {
      await this.inspect(signal, [servo]);
      polled.push(servo);
      if (performance.now() > until) break;
    }
    return polled;
  }

  /** Sends every goal, with its speed, in one packet. */
  sendGoals(signal: AbortSignal): Promise<void> {
    return this.write(this.servos, this.goalSpan, signal);
  }

  /** Turns torque on, with each goal first set to where the servo is. */
  async powerUp(signal: AbortSignal): Promise<void> {
    const { torqueEnable, watchdog, acceleration } = this.registers;
    await this.inspect(signal);
    for (const servo of this.servos) {
      if (!servo.accepts(servo.angle)) {
        const [angle, min, max] = [servo.angle, servo.limits.min, servo.limits.max].map((a) => degrees(a).toFixed(0));
        throw servo.failure('servo-error', `is at ${angle}°, outside ${min}° to ${max}°. Turn it back by hand.`);
      }
    }
    await this.limitTorque(signal);
    // A ramp that another program has left would make a joint lag, and overshoot a stop. At 0 there is none.
    if (acceleration) await this.write(this.servos, acceleration, signal);
    for (const servo of this.servos) {
      servo.limitSpeed(0);
      servo.aim(servo.angle);
    }
    await this.store(this.servos, this.registers.goal, signal);
    await this.store(this.servos, torqueEnable, signal, 1);
    if (watchdog) await this.store(this.watched, watchdog, signal, WATCHDOG_MS / WATCHDOG_UNIT_MS);
    signal.throwIfAborted();
    for (const servo of this.servos) servo.powered = true;
    this.torque = new AbortController();
  }

  /** Turns torque off, and reads that back. */
  async release(): Promise<void> {
    this.forgetPower();
    await this.store(this.servos, this.registers.torqueEnable);
  }

  /** Turns torque off without waiting for servos that may be silent. */
  async cutPower(): Promise<void> {
    this.forgetPower();
    for (let copy = 0; copy < 3; copy++) await this.write(this.servos, this.registers.torqueEnable);
  }

  /** Holds each servo where it is by now. */
  async halt(): Promise<void> {
    const { signal } = this.torque;
    await this.hold(this.servos, (servo) => servo.expectedAngle, signal);
    await this.relax(signal);
  }

  /** Lets each servo that rests short of its goal hold where it is. */
  relax(signal: AbortSignal): Promise<void> {
    const straining = this.servos.filter((servo) => Math.abs(servo.goal - servo.angle) > STRAIN);
    return this.hold(straining, (servo) => servo.angle, signal);
  }

  /** Makes each servo hold an angle close by, and resolves once their read-back shows that they do. */
  private async hold(servos: readonly BusServo[], at: (servo: BusServo) => number, signal: AbortSignal): Promise<void> {
    for (const servo of servos) servo.aim(at(servo));
    await this.store(servos, this.registers.goal, signal);
    let moving = servos.filter((servo) => Math.abs(servo.goal - servo.angle) > servo.model.step / 2);
    for (let poll = 0; moving.length > 0; poll++) {
      if (poll === HALT_POLLS) throw moving[0].failure('stop-unconfirmed', 'keeps moving.');
      const before = moving.map((servo) => servo.angle);
      await pause(TICK_MS, signal);
      await this.requireAnswers(await this.read(moving, signal, this.registers.position));
      moving = moving.filter((servo, index) => Math.abs(servo.angle - before[index]) > STILL_PER_TICK);
    }
  }

  /** Reads again whatever is surprising, and resolves to the servos that stay silent. */
  private async read(
    servos: readonly BusServo[],
    signal?: AbortSignal,
    span = this.bus.family.state,
  ): Promise<BusServo[]> {
    const silent = await this.fetch(servos, span, signal);
    const doubtful = servos.filter((servo) => !silent.includes(servo) && servo.isSurprising);
    silent.push(...(await this.fetch(doubtful, this.bus.family.state, signal)));
    for (const servo of servos) if (!silent.includes(servo)) servo.believe();
    return silent;
  }

  /** Writes a register, with `value` or else what is wanted of it already, until each servo reads it back. */
  private async store(
    servos: readonly BusServo[],
    register: Register,
    signal?: AbortSignal,
    value?: number,
  ): Promise<void> {
    if (value !== undefined) for (const servo of servos) servo.wanted.set(register, value);
    const silent: BusServo[] = [];
    let left = servos;
    for (let attempt = 0; left.length > 0; attempt++) {
      if (attempt === MAX_WRITES) throw left[0].failure('device-error', 'answers, but does not take what it is sent.');
      if (attempt > 0) await this.rearmWatchdogs(left, signal);
      const isGoal = register === this.registers.goal;
      await this.write(left, isGoal ? this.goalSpan : register, signal);
      silent.push(...(await this.read(left, signal)));
      // Another goal would turn a rebooted servo on, at full torque.
      for (const servo of left) if (isGoal && !silent.includes(servo)) servo.requireFit();
      left = left.filter((servo) => !silent.includes(servo) && !servo.holds(register));
    }
    await this.requireAnswers(silent);
  }

  /** Fails if any servo is `silent`, and tells a dead servo from a dead bus. */
  private async requireAnswers(silent: readonly BusServo[]): Promise<void> {
    if (silent.length === 0) return;
    const others = this.servos.filter((servo) => !silent.includes(servo));
    for (const { id } of [...others.slice(0, 1), ...others.slice(-1)]) {
      const unheard = await this.bus.readOnce([id], this.bus.family.state, () => {});
      if (unheard.length === 0) throw silent[0].failure('device-timeout', 'does not answer. Check its cables.');
    }
    const advice = 'Check their power, and the cable from the adapter.';
    throw new LimberError('device-timeout', `No servo answers on ${this.bus.link.path}. ${advice}`);
  }

  private forgetPower(): void {
    this.torque.abort();
    for (const servo of this.servos) {
      servo.powered = false;
      servo.wanted.set(this.registers.torqueEnable, 0);
    }
  }

  /** A tripped watchdog makes the limit read-only, so it is cleared first. */
  private async limitTorque(signal?: AbortSignal): Promise<void> {
    const { torqueLimit, watchdog } = this.registers;
    if (watchdog) await this.store(this.servos, watchdog, signal, 0);
    await this.store(this.servos, torqueLimit, signal);
  }

  private nextInTurn(): BusServo[] {
    this.turn = (this.turn + 1) % (this.servos.length || 1);
    return this.servos.slice(this.turn, this.turn + 1);
  }

  private get goalSpan(): Span {
    return spanOver(this.registers.goal, this.registers.speed);
  }

  private get watched(): BusServo[] {
    return this.servos.filter((servo) => this.bus.family.hasWatchdog?.(servo.table));
  }

  /** A host that stalled is no fault: the servos have halted, and take goals again once their watchdogs are cleared. */
  private async rearmWatchdogs(justRead: readonly BusServo[], signal?: AbortSignal): Promise<void> {
    const { watchdog } = this.registers;
    if (!watchdog || !justRead.some((servo) => servo.powered && !servo.holds(watchdog))) return;
    await this.bus.syncWrite(watchdog, () => this.watched.map(({ id }) => [id, 0]), signal);
    await this.write(this.watched, watchdog, signal);
  }

  private write(servos: readonly BusServo[], span: Span, signal?: AbortSignal): Promise<void> {
    return this.bus.syncWrite(span, () => servos.map((servo) => [servo.id, ...servo.wanted.slice(span)]), signal);
  }

  private async fetch(servos: readonly BusServo[], span: Span, signal?: AbortSignal): Promise<BusServo[]> {
    const record = (status: Status): void => servos.find(({ id }) => id === status.id)?.record(span, status);
    const ids = servos.map(({ id }) => id);
    const silent = await this.bus.read(ids, span, record, signal);
    return servos.filter(({ id }) => silent.includes(id));
  }
}
