import { asLimberError, hasCode, LimberError } from '../../../base/errors.ts';
import { radians } from '../../../base/plane.ts';
import { FAMILIES } from '../../../firmware-protocol/bus/families.ts';
import type { Family } from '../../../firmware-protocol/bus/table.ts';
import type { DeviceListener } from '../../device.ts';
import type { Angles, Range } from '../../model/geometry.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import { Activity } from '../activity.ts';
import type { JointOutcome, MoveOptions, ServoAbilities, ServoStatus, Servos } from '../servos.ts';
import { Bus } from './bus.ts';
import { Chain } from './chain.ts';
import { identify } from './identify.ts';
import { BusJoint } from './joint.ts';
import { moveChain } from './move.ts';
import { type BusSettings, idsByJoint } from './settings.ts';

const ANY_ANGLE = { min: -Math.PI, max: Math.PI };

/** Dynamixel and Feetech servos on one serial bus. */
export class BusServos implements Servos {
  readonly abilities: ServoAbilities;
  private readonly family: Family;
  private readonly ids: number[][];
  private readonly link: SerialLink;
  private readonly activity = new Activity();
  private listener?: DeviceListener;
  private bus?: Bus;
  private chain?: Chain;
  /** A retired joint is just the angle that it is fixed at. */
  private readonly joints: (BusJoint | number)[] = [];

  constructor(
    private readonly settings: BusSettings,
    joints: number,
    binding?: SerialBinding,
  ) {
    this.family = FAMILIES[settings.driver];
    this.ids = idsByJoint(settings, joints);
    if (this.ids.length !== joints) {
      throw new LimberError('bad-input', `Expected \`ids\` for the arm's ${joints} joints, found ${this.ids.length}.`);
    }
    this.link = new SerialLink(settings, binding);
    this.abilities = { feedback: true, watchdog: 'watchdog' in this.family.registers, confirmedStop: true };
  }

  get travel(): Range[] | undefined {
    return this.chain && this.joints.map((joint) => (typeof joint === 'number' ? ANY_ANGLE : joint.travel));
  }

  async connect(listener: DeviceListener): Promise<void> {
    this.disconnect();
    await this.bus?.close();
    this.listener = listener;
    const bus = new Bus(this.family, this.link, this.settings.baud, listener);
    this.bus = bus;
    await bus.open();
    try {
      const inUse = [...this.ids.keys()].filter((joint) => typeof this.joints[joint] !== 'number');
      const expected = inUse.flatMap((joint) => this.ids[joint].map((id) => ({ id, joint })));
      const chain = new Chain(bus, await identify(bus, expected));
      await chain.reset(this.settings.torque);
      for (const joint of inUse)
        this.joints[joint] = new BusJoint(chain.servos.filter((servo) => servo.joint === joint));
      this.abilities.watchdog = chain.servos.every(({ table }) => this.family.hasWatchdog?.(table));
      this.chain = chain;
      this.activity.watch(
        (signal) => chain.keepInTouch(signal),
        (error) => void this.fail(chain, error),
      );
    } catch (error) {
      await bus.close();
      throw error;
    }
  }

  async enable(_assumed: Angles, signal: AbortSignal): Promise<void> {
    const chain = this.connected();
    if (chain.powered) return;
    try {
      await this.activity.run(signal, (cut) => chain.powerUp(cut));
    } catch (error) {
      await chain.release().catch(() => {});
      throw error;
    }
  }

  async disable(): Promise<void> {
    this.activity.cut('The servos were disabled.');
    await this.chain?.release();
  }

  async move(goal: Angles, { speed, signal }: MoveOptions): Promise<JointOutcome[]> {
    const chain = this.connected();
    signal.throwIfAborted();
    if (!chain.powered) throw new LimberError('device-error', 'The servos cannot move while their torque is off.');
    const targets = this.joints.flatMap((joint, index) =>
      typeof joint === 'number' ? [] : joint.targets(goal[index]),
    );
    const tolerance = radians(this.settings.tolerance);
    const jammed = await this.activity.run(signal, (cut) =>
      moveChain(chain, targets, tolerance, { speed, signal: cut }).catch(async (error) => {
        cut.throwIfAborted();
        throw await this.fail(chain, error);
      }),
    );
    return this.joints.map((joint, index) => {
      if (typeof joint === 'number') return { outcome: 'arrived', angle: joint };
      const { angle, servos } = joint;
      if (servos.some((servo) => jammed.includes(servo))) return { outcome: 'jammed', angle };
      return { outcome: jammed.length > 0 && Math.abs(goal[index] - angle) > tolerance ? 'halted' : 'arrived', angle };
    });
  }

  async stop(): Promise<boolean> {
    const { chain } = this;
    this.activity.cut('The servos were stopped.');
    if (!chain) return false;
    // A goal would turn some servos on, so those that are off are only seen to be off.
    const halt = chain.powered ? this.halt(chain) : chain.release();
    return halt.then(
      () => true,
      () => false,
    );
  }

  pose(): Angles | null {
    if (!this.chain || !this.link.isOpen) return null;
    return this.joints.map((joint) => (typeof joint === 'number' ? joint : joint.angle));
  }

  async status(): Promise<ServoStatus[]> {
    const silent = await this.connected().survey();
    return this.joints.map((joint) => (typeof joint === 'number' ? { angle: joint } : joint.status(silent)));
  }

  retire(joint: number, angle: number): void {
    this.joints[joint] = angle;
    this.chain?.drop((servo) => servo.joint === joint);
  }

  async close(): Promise<void> {
    const { chain } = this;
    this.disconnect();
    await chain?.release().catch(() => {});
    await this.bus?.close();
  }

  private connected(): Chain {
    if (!this.chain) throw new LimberError('device-lost', `The servos on ${this.link.path} are not connected.`);
    return this.chain;
  }

  private disconnect(): void {
    this.activity.end();
    this.chain = undefined;
  }

  /** If a servo turns out to be unfit, or torque goes off meanwhile, the arm is seen to be released instead. */
  private async halt(chain: Chain): Promise<void> {
    try {
      await chain.halt();
    } catch (error) {
      if (hasCode(error, 'device-rebooted', 'servo-error')) await this.fail(chain, error);
      if (chain.powered) throw error;
      await chain.release();
    }
  }

  /** Turns all torque off, so that a servo that has rebooted or is hot stays off. The arm lies flat, and stays put. */
  private async fail(chain: Chain, cause: unknown): Promise<LimberError> {
    const error = asLimberError(cause, 'device-error');
    await chain.cutPower().catch(() => {});
    this.listener?.fault(error);
    return error;
  }
}
