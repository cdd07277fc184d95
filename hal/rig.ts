import { EventEmitter } from 'node:events';
import { LimberError } from '../base/errors.ts';
import { checkDamage, checkJoint, type Damage } from './model/damage.ts';
import type { Angles, Geometry } from './model/geometry.ts';
import { DamagedArm } from './rig/arm.ts';
import { toShaft } from './rig/calibration.ts';
import { Devices, type Packet, type RigHealth } from './rig/devices.ts';
import { type DeviceName, Latch, type RigState } from './rig/latch.ts';
import type { Lease } from './rig/lease.ts';
import { Motion } from './rig/motion.ts';
import { Ownership } from './rig/ownership.ts';
import { type RigOptions, type RigParts, withDefaults } from './rig/parts.ts';

interface RigEvents {
  /** The state, the owner, the damage or the jams changed. */
  change: [];
  jam: [joint: number, angle: number];
  packet: [packet: Packet];
}

/** Servos, tracker, guard and injected damage, and the one place that decides whether the arm may move. */
export class Rig extends EventEmitter<RigEvents> {
  readonly parts: Readonly<RigParts>;
  private readonly latch = new Latch();
  private readonly ownership = new Ownership(() => this.emit('change'));
  private readonly devices: Devices;
  private readonly motion: Motion;
  private readonly arm: DamagedArm;

  constructor(options: RigOptions) {
    super();
    const parts = withDefaults(options);
    this.parts = parts;
    this.devices = new Devices(parts, {
      fault: (device, error) => this.fail(device, error),
      packet: (packet) => this.emit('packet', packet),
    });
    this.motion = new Motion(parts, (joint, angle) => {
      this.emit('jam', joint, angle);
      this.emit('change');
    });
    this.arm = new DamagedArm(parts, this.motion, {
      move: (work, signal) => this.supervise(work, signal),
      read: (signal) => this.devices.use('tracker', () => parts.tracker.read(signal), signal),
    });
  }

  get state(): RigState {
    return this.latch.state;
  }

  get fault(): LimberError | undefined {
    return this.latch.fault;
  }

  get owner(): string | undefined {
    return this.ownership.owner;
  }

  get damage(): Damage {
    return this.arm.damage;
  }

  /** Its stops are narrowed to the servos' travel, so it is settled only once the rig is connected. */
  get geometry(): Geometry {
    return this.motion.geometry;
  }

  /** Joints seen to jam. They are left alone until the next owner or repair, which tries them again. */
  get jams(): ReadonlyMap<number, number> {
    return this.motion.jams;
  }

  get fixed(): ReadonlyMap<number, number> {
    return this.motion.fixed;
  }

  /** The latest known joint angles, with no I/O. */
  pose(): Angles | null {
    return this.motion.pose();
  }

  health(): Promise<RigHealth> {
    return this.devices.health();
  }

  /** Opens the devices and moves nothing. If one fails, the rig is `faulted`, and `reset` tries it again. */
  connect(): Promise<void> {
    return this.ownership.inTurn(() => this.devices.connect(['servos', 'tracker']));
  }

  /** Turns torque on. An arm without feedback jumps to its rest pose, so the operator must confirm that it is there. */
  async enable({ atRest = false } = {}): Promise<void> {
    const { servos, rest, unattended } = this.parts;
    this.latch.requireClear();
    if (this.latch.enabled) return;
    if (!servos.abilities.feedback && !atRest && !unattended) {
      const remedy = 'Put the arm in its rest pose by hand, then confirm that (`--at-rest`, or `atRest: true`).';
      throw new LimberError('wrong-state', `These servos cannot tell where they are. ${remedy}`);
    }
    await this.ownership.briefly('enabling', async (signal) => {
      await this.devices.use('servos', () => servos.enable(this.motion.shafts(rest), signal), signal);
      signal.throwIfAborted();
      this.motion.jams.clear();
      this.arm.adoptPose();
      this.latch.enabled = true;
    });
  }

  /** Turns torque off, whoever has the arm. A stop or a fault stays latched. */
  async disable(): Promise<void> {
    this.latch.enabled = false;
    void this.ownership.revoke(new LimberError('stopped', 'The rig was disabled.'));
    await this.ownership.inTurn(() => this.devices.use('servos', () => this.parts.servos.disable()));
  }

  /** The emergency stop: waits for nothing, and latches until `reset`. Resolves true only if the device confirmed it. */
  stop(reason = 'The emergency stop was pressed.'): Promise<boolean> {
    this.latch.stop();
    return this.ownership.revoke(new LimberError('stopped', reason), () => this.parts.servos.stop());
  }

  /** Clears a stop or a fault, finding a lost device again, and leaves the rig `disabled`. Otherwise does nothing. */
  async reset(): Promise<void> {
    const trips = this.latch.trips;
    await this.ownership.inTurn(async () => {
      if (this.state !== 'stopped' && this.state !== 'faulted') return;
      this.latch.enabled = false;
      await this.devices.connect([...this.latch.faults.keys()]);
      await this.devices.use('servos', () => this.parts.servos.disable());
      // A stop or a fault that came after this reset was asked for is not the one that the operator meant to clear.
      if (this.latch.trips !== trips) this.latch.requireClear();
      this.latch.clear();
      this.emit('change');
    });
  }

  /** Takes the arm, or throws `busy` naming who has it. With `allowsDamage`, others may inject between its trials. */
  claim(owner: string, { allowsDamage = false } = {}): Lease {
    this.latch.requireEnabled();
    const { arm } = this;
    const { signal, inTurn, release } = this.ownership.take(owner, allowsDamage);
    this.motion.jams.clear();
    return {
      signal,
      release,
      get damage() {
        return arm.damage;
      },
      get command() {
        return arm.command;
      },
      execute: (controller, options) =>
        inTurn((cut) => arm.execute(controller, cut, options?.beforeMove), options?.signal),
      moveTo: (command, cancel) => inTurn((cut) => arm.moveTo(command, cut), cancel),
      recordDamage: (damage) =>
        inTurn(async () => {
          arm.record(damage);
          this.emit('change');
        }),
      look: (cancel) => inTurn((cut) => this.devices.use('tracker', () => this.parts.tracker.read(cut), cut), cancel),
      recalibrate: (calibration) => arm.recalibrate(calibration),
    };
  }

  /** Throws `not-calibrated` unless the joints and the tracker's frame are known well enough for a trial. */
  requireFrame(): void {
    this.arm.requireFrame();
  }

  /** Injects or repairs: a guarded move, between the trials of any run. While disabled, it is only recorded. */
  setDamage(damage: Damage): Promise<void> {
    return this.changeDamage(() => damage);
  }

  /** Holds a servo at an angle, by default where it is. */
  lock(joint: number, angle?: number): Promise<void> {
    return this.changeDamage(() => {
      const others = this.damageWithoutLock(joint);
      const value = angle ?? (this.latch.enabled ? this.motion.holding : this.pose())?.[joint];
      if (value !== undefined) return [...others, { kind: 'stuck', joint, value }];
      throw new LimberError('wrong-state', `The angle of joint ${joint} is not known. Say which angle to lock it at.`);
    });
  }

  unlock(joint: number): Promise<void> {
    return this.changeDamage(() => this.damageWithoutLock(joint));
  }

  /** Goes on without a failed servo, whose joint the operator has fixed in place at this angle. Moves nothing. */
  declareFixed(joint: number, angle: number): void {
    checkDamage([{ kind: 'stuck', joint, value: angle }], this.parts.rest.length);
    if (this.state === 'ready' || this.state === 'moving') {
      throw new LimberError('wrong-state', 'Disable the rig before fixing a joint in place.');
    }
    this.parts.servos.retire?.(joint, toShaft(this.parts.calibration[joint], angle));
    this.motion.fixed.set(joint, angle);
    this.emit('change');
  }

  /** Repairs injected damage, goes to the rest pose and turns torque off. */
  async park(): Promise<void> {
    this.latch.requireEnabled();
    await this.ownership.briefly('parking', (signal) => {
      this.arm.record([]);
      return this.arm.moveTo(this.parts.rest, signal);
    });
    await this.disable();
  }

  /** Halts any move, turns torque off and releases the devices. Moves nothing. */
  async close(): Promise<void> {
    this.latch.enabled = false;
    this.latch.closed = true;
    void this.ownership.revoke(new LimberError('stopped', 'The rig was closed.'));
    await this.ownership.inTurn(() => this.devices.close());
  }

  private damageWithoutLock(joint: number): Damage {
    checkJoint(joint, this.parts.rest.length);
    return this.damage.filter((fault) => fault.kind !== 'stuck' || fault.joint !== joint);
  }

  private async changeDamage(next: () => Damage): Promise<void> {
    this.latch.requireClear();
    await this.ownership.betweenTrials('injecting damage', async (signal) => {
      if (this.latch.enabled) await this.arm.inject(next(), signal);
      else this.arm.record(next());
    });
  }

  private async supervise<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const { servos } = this.parts;
    this.setMoving(true);
    try {
      return await this.devices.use('servos', work, signal);
    } catch (error) {
      // A stop or a fault has halted the joints already; a cancelled move has not.
      const latched = this.state === 'stopped' || this.state === 'faulted';
      if (!latched && !(await servos.stop()) && servos.abilities.confirmedStop) {
        this.fail('servos', new LimberError('stop-unconfirmed', 'The servos did not confirm that they halted.'));
      }
      this.arm.adoptPose();
      throw error;
    } finally {
      this.setMoving(false);
    }
  }

  private setMoving(moving: boolean): void {
    this.latch.moving = moving;
    this.emit('change');
  }

  private fail(device: DeviceName, error: LimberError): void {
    const mayBeMoving = this.latch.faults.size === 0 && (this.latch.enabled || this.owner !== undefined);
    this.latch.fail(device, error);
    void this.ownership.revoke(error, mayBeMoving ? () => this.parts.servos.stop() : undefined);
  }
}
