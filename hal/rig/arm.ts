import { setTimeout as sleep } from 'node:timers/promises';
import { LimberError } from '../../base/errors.ts';
import { distance, type Point } from '../../base/plane.ts';
import { applyDamage, checkDamage, type Damage, undoDamage } from '../model/damage.ts';
import type { Angles } from '../model/geometry.ts';
import { angleOfGene, type Controller, tipPosition } from '../model/kinematics.ts';
import { type Frame, toArmFrame } from '../trackers/frame.ts';
import { robustAverage } from '../trackers/measurement.ts';
import type { Reading } from '../trackers/tracker.ts';
import { type JointCalibration, toJoint } from './calibration.ts';
import type { ExecuteOptions, Execution } from './lease.ts';
import type { Motion, Plan } from './motion.ts';
import type { RigParts } from './parts.ts';

/** What the arm needs of the rig that watches over it. */
export interface Supervisor {
  /** Shows the rig as moving while `work` runs, halts the joints if it is cut short, and latches its faults. */
  move<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result>;
  read(signal: AbortSignal): Promise<Reading>;
}

/** Metres: any tracker that is alive sees the tip move this far. */
const NOTICEABLE_MOVE = 0.03;
const BLOCKED_BY_JAM = 'A jammed joint left no safe way to finish the move.';

/** The arm as an experiment sees it: commands go through the injected damage, and the tracker says what came of them. */
export class DamagedArm {
  damage: Damage = [];
  /** The damage under which the arm made its last move. What is recorded since has had no effect yet. */
  private inEffect: Damage = [];
  /** The angles last asked for, before damage. */
  command: Angles;
  /** Where the tip had been sent when it was last measured. */
  private lastMeasuredAt?: Point;

  constructor(
    private readonly parts: RigParts,
    private readonly motion: Motion,
    private readonly supervisor: Supervisor,
  ) {
    this.command = parts.rest;
  }

  /** Takes the arm to be wherever it is, after torque came on or a move was cut short. */
  adoptPose(): void {
    this.motion.holding = this.motion.pose() ?? this.parts.rest;
    this.command = undoDamage(this.inEffect, this.motion.holding, this.command);
  }

  recalibrate(calibration: readonly JointCalibration[]): void {
    const shafts = this.motion.shafts(this.motion.holding);
    this.parts.calibration = calibration;
    this.motion.holding = shafts.map((shaft, joint) => toJoint(calibration[joint], shaft));
    this.command = undoDamage(this.inEffect, this.motion.holding, this.command);
  }

  /** Replaces the damage, and moves nothing. A repair gives jammed joints another try. */
  record(damage: Damage): void {
    checkDamage(damage, this.command.length);
    if (damage.length === 0) this.motion.jams.clear();
    this.damage = damage;
  }

  /** Throws `not-calibrated` unless a trial's result could be trusted. */
  requireFrame(): Frame {
    const { calibrated, frame } = this.parts;
    if (!calibrated) throw new LimberError('not-calibrated', 'The rig is not calibrated. Run `limber calibrate`.');
    if (frame) return frame;
    const remedy = 'Run `limber register`, or set `frame` in the rig file.';
    throw new LimberError('not-calibrated', `The tracker's frame is neither registered nor declared. ${remedy}`);
  }

  async execute(
    controller: Controller,
    signal: AbortSignal,
    beforeMove: ExecuteOptions['beforeMove'],
  ): Promise<Execution> {
    const frame = this.requireFrame();
    if (!controller.every((gene) => gene >= 0 && gene <= 1)) {
      throw new LimberError('bad-input', 'Each gene of a controller must be within [0, 1].');
    }
    const command = controller.map(angleOfGene);
    const plan = await this.plan(command);
    signal.throwIfAborted();
    await beforeMove?.(this.damage);
    this.command = command;
    const arrived = await this.follow(plan, signal);
    return {
      sent: this.motion.holding,
      ...(arrived
        ? this.measure(await this.supervisor.read(signal), frame)
        : { position: null, missing: BLOCKED_BY_JAM }),
      jams: [...this.motion.jams].map(([joint, angle]) => ({ joint, angle })),
      truth: this.parts.truth?.(),
    };
  }

  async moveTo(command: Angles, signal: AbortSignal): Promise<void> {
    const plan = await this.plan(command);
    this.command = command;
    if (!(await this.follow(plan, signal))) throw new LimberError('refused', BLOCKED_BY_JAM);
  }

  /** Replaces the damage, and moves each joint that it changes to where the last command now puts it. */
  async inject(damage: Damage, signal: AbortSignal): Promise<void> {
    checkDamage(damage, this.command.length);
    const { holding } = this.motion;
    const before = applyDamage(this.inEffect, this.command);
    const goal = applyDamage(damage, this.command).map((angle, joint) =>
      angle === before[joint] ? holding[joint] : angle,
    );
    const plan = await this.motion.plan(goal, damage);
    signal.throwIfAborted();
    this.record(damage);
    this.inEffect = damage;
    if (plan.goal.some((angle, joint) => angle !== holding[joint])) await this.follow(plan, signal);
  }

  private measure(
    { samples, missing, unchanged }: Reading,
    frame: Frame,
  ): Pick<Execution, 'position' | 'spread' | 'missing'> {
    const seen = samples.map((sample) => toArmFrame(frame, sample)).filter(({ x, y }) => Number.isFinite(x + y));
    if (seen.length === 0) return { position: null, missing: missing ?? 'The tracker did not see the tip.' };
    const tip = tipPosition(this.parts.geometry, this.motion.holding);
    if (unchanged && this.lastMeasuredAt && distance(tip, this.lastMeasuredAt) > NOTICEABLE_MOVE) {
      return { position: null, missing: 'The tracker is frozen: the arm has moved, but its report has not changed.' };
    }
    this.lastMeasuredAt = tip;
    return robustAverage(seen);
  }

  private plan(command: Angles): Promise<Plan> {
    const joints = this.parts.geometry.links.length;
    if (command.length !== joints || !command.every(Number.isFinite)) {
      throw new LimberError(
        'bad-input',
        `Expected a number for each of the arm's ${joints} joints, found [${command}].`,
      );
    }
    return this.motion.plan(applyDamage(this.damage, command), this.damage);
  }

  private follow(plan: Plan, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    this.inEffect = plan.damage;
    return this.supervisor.move(async () => {
      const arrived = await this.motion.follow(plan, signal);
      if (this.parts.settleMs > 0) await sleep(this.parts.settleMs, undefined, { signal });
      return arrived;
    }, signal);
  }
}
