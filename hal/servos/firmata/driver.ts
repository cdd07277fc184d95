import { asLimberError, LimberError } from '../../../base/errors.ts';
import { degrees, radians } from '../../../base/plane.ts';
import type { DeviceListener } from '../../device.ts';
import type { Angles, Range } from '../../model/geometry.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import { Activity } from '../activity.ts';
import { ENERGISE_MS, Pacer, pause, TICK_MS } from '../pacing.ts';
import type { JointOutcome, MoveOptions, ServoAbilities, ServoStatus, Servos } from '../servos.ts';
import { PulseScale } from './pulses.ts';
import { FirmataSession } from './session.ts';
import { type FirmataSettings, pinsByJoint } from './settings.ts';

const MAX_WRITES = 5;

/** Hobby servos on a StandardFirmata board. It can repeat the pulse widths that it was given, and nothing more. */
export class FirmataServos implements Servos {
  readonly abilities: ServoAbilities = { feedback: false, watchdog: false, confirmedStop: true };
  readonly travel: readonly Range[];
  private readonly pins: readonly number[];
  private readonly scale: PulseScale;
  private readonly link: SerialLink;
  private readonly activity = new Activity();
  private readonly retired = new Map<number, number>();
  private listener?: DeviceListener;
  private session?: FirmataSession;
  /** The pulse width of each pin that is meant to be pulsing. */
  private readonly pulses = new Map<number, number>();
  /** The angles last sent. Null while torque is off. */
  private angles: Angles | null = null;
  private turn = 0;

  constructor(
    private readonly settings: FirmataSettings,
    joints: number,
    binding?: SerialBinding,
  ) {
    this.pins = pinsByJoint(settings, joints);
    if (this.pins.length !== joints) {
      throw new LimberError(
        'bad-input',
        `Expected \`pins\` for the arm's ${joints} joints, found ${this.pins.length}.`,
      );
    }
    this.link = new SerialLink(settings, binding);
    this.scale = new PulseScale(settings);
    this.travel = this.pins.map(() => this.scale.travel);
  }

  async connect(listener: DeviceListener): Promise<void> {
    this.disconnect();
    this.listener = listener;
    try {
      const session = await FirmataSession.open(this.link, listener);
      const unfit = this.pins.find((pin) => !session.servoPins.includes(pin));
      if (unfit !== undefined) {
        const found = `the board on ${this.link.path} drives servos on pins ${session.servoPins.join(', ')}`;
        throw new LimberError('device-error', `Joint ${this.pins.indexOf(unfit)} is on pin ${unfit}, but ${found}.`);
      }
      await this.release(session);
      this.session = session;
      this.activity.watch(
        () => this.checkNextPin(session),
        (error) => this.fail(session, error),
      );
    } catch (error) {
      await this.link.close();
      throw error;
    }
  }

  async enable(assumed: Angles, signal: AbortSignal): Promise<void> {
    const session = this.connected();
    signal.throwIfAborted();
    if (this.angles) return;
    const pulses = this.pulsesFor(assumed);
    try {
      await this.activity.run(signal, async (cut) => {
        session.complaint = undefined;
        for (const [pin, pulse] of pulses) {
          this.pulses.set(pin, pulse);
          await this.settle(session, [pin], () => cut.aborted || session.attach(pin, this.settings.pulses, pulse));
          if (session.complaint)
            throw new LimberError('device-error', `Of pin ${pin}, the board says: ${session.complaint}`);
          await pause(ENERGISE_MS, cut);
        }
      });
      this.angles = this.withRetired(assumed);
    } catch (error) {
      await this.release(session).catch(() => {});
      throw error;
    }
  }

  async disable(): Promise<void> {
    this.activity.cut('The servos were disabled.');
    if (this.session) await this.release(this.session);
  }

  async move(goal: Angles, { speed, signal }: MoveOptions): Promise<JointOutcome[]> {
    const session = this.connected();
    signal.throwIfAborted();
    if (!this.angles) throw new LimberError('device-error', 'The servos cannot move while their torque is off.');
    this.pulsesFor(goal);
    const to = this.withRetired(goal);
    const pacer = new Pacer(this.angles, to, Math.min(speed, radians(this.settings.topSpeed)), TICK_MS);
    await this.activity.run(signal, async (cut) => {
      try {
        for (; ; await pacer.nextTick(cut)) {
          this.angles = pacer.step();
          for (const [pin, pulse] of this.pulsesFor(this.angles)) this.pulses.set(pin, pulse);
          if (pacer.done) break;
          for (const [pin, pulse] of this.pulses) session.send(pin, pulse);
          await this.checkNextPin(session);
        }
        await this.settle(session, [...this.pulses.keys()]);
        // The pulses that the servos follow are up to a frame behind.
        await pause(pacer.remainingMs + TICK_MS, cut);
      } catch (error) {
        cut.throwIfAborted();
        throw this.fail(session, error);
      }
    });
    return to.map((angle) => ({ outcome: 'unknown', angle }));
  }

  /** The arm halts at the last step. Confirmed means that the board repeats those pulse widths. */
  async stop(): Promise<boolean> {
    const { session } = this;
    this.activity.cut('The servos were stopped.');
    if (!session) return false;
    const halt = this.angles ? this.settle(session, this.pins) : this.release(session);
    return halt.then(
      () => true,
      () => false,
    );
  }

  pose(): Angles | null {
    return this.link.isOpen ? this.angles : null;
  }

  async status(): Promise<ServoStatus[]> {
    const session = this.connected();
    const limp = await Promise.all(this.pins.map((pin) => this.hasLostPulses(session, pin)));
    return limp.map((isLimp, joint) =>
      isLimp
        ? { angle: null, problem: `pin ${this.pins[joint]} sends no pulses; the board has rebooted` }
        : { angle: this.retired.get(joint) ?? this.angles?.[joint] ?? null },
    );
  }

  retire(joint: number, angle: number): void {
    this.retired.set(joint, angle);
    this.angles &&= this.withRetired(this.angles);
    if (this.pulses.delete(this.pins[joint])) this.session?.send(this.pins[joint], null);
  }

  async close(): Promise<void> {
    const { session } = this;
    this.disconnect();
    if (session) await this.release(session).catch(() => {});
    await this.link.close();
  }

  private connected(): FirmataSession {
    if (!this.session) throw new LimberError('device-lost', `The board on ${this.link.path} is not connected.`);
    return this.session;
  }

  private disconnect(): void {
    this.activity.end();
    this.session = undefined;
    this.forgetPose();
  }

  private forgetPose(): void {
    this.angles = null;
    this.pulses.clear();
  }

  private release(session: FirmataSession): Promise<void> {
    this.forgetPose();
    return this.settle(session, this.pins);
  }

  private fail(session: FirmataSession, cause: unknown): LimberError {
    const error = asLimberError(cause, 'device-error');
    this.release(session).catch(() => {});
    this.listener?.fault(error);
    return error;
  }

  /** Writes what each pin is meant to do until the board repeats it. Firmata has no checksum to say that it arrived. */
  private async settle(
    session: FirmataSession,
    pins: readonly number[],
    write = (pin: number): unknown => session.send(pin, this.pulses.get(pin) ?? null),
  ): Promise<void> {
    const settlePin = async (pin: number): Promise<void> => {
      for (let attempt = 0; attempt < MAX_WRITES; attempt++) {
        write(pin);
        if ((await session.read(pin)) === (this.pulses.get(pin) ?? null)) return;
      }
      await this.requirePulses(session, pin);
      throw new LimberError(
        'device-error',
        `Pin ${pin} of the board on ${this.link.path} does not take what it is sent.`,
      );
    };
    await Promise.all(pins.map(settlePin));
  }

  private checkNextPin(session: FirmataSession): Promise<void> {
    return this.requirePulses(session, this.pins[this.turn++ % this.pins.length]);
  }

  private async requirePulses(session: FirmataSession, pin: number): Promise<void> {
    if (!(await this.hasLostPulses(session, pin))) return;
    const advice = 'Give the servos their own supply, and put the arm back in its rest pose.';
    throw new LimberError('device-rebooted', `The board on ${this.link.path} has rebooted. ${advice}`);
  }

  /** Asks twice before it says so, since an answer may be corrupt. */
  private async hasLostPulses(session: FirmataSession, pin: number): Promise<boolean> {
    const isLimp = async (): Promise<boolean> =>
      (await session.read(pin)) === null && this.angles !== null && this.pulses.has(pin);
    return (await isLimp()) && isLimp();
  }

  private withRetired(angles: Angles): Angles {
    return angles.map((angle, joint) => this.retired.get(joint) ?? angle);
  }

  /** The pulse width for each pin in use. Fails if an angle is beyond the servos' travel. */
  private pulsesFor(angles: Angles): [pin: number, pulse: number][] {
    return [...this.pins.entries()]
      .filter(([joint]) => !this.retired.has(joint))
      .map(([joint, pin]) => {
        const pulse = this.scale.pulseOf(angles[joint]);
        if (pulse !== undefined) return [pin, pulse];
        const angle = degrees(angles[joint]).toFixed(1);
        throw new LimberError('device-error', `The servo on pin ${pin} cannot go to ${angle}°, beyond its travel.`);
      });
  }
}
