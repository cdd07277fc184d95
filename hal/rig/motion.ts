import { hasCode, LimberError } from '../../base/errors.ts';
import { radians } from '../../base/plane.ts';
import { type Path, planOneJoint, planPath } from '../guard.ts';
import type { Damage } from '../model/damage.ts';
import type { Angles, Geometry } from '../model/geometry.ts';
import { narrowStops, toJoint, toShaft } from './calibration.ts';
import type { RigParts } from './parts.ts';

/** Degrees a second, for a joint that may be reversed or is past a limit. */
export const CREEP_SPEED_DEGREES = 10;
/** How far from straight a joint may be sent until the rig is calibrated. */
export const UNCALIBRATED_LIMIT_DEGREES = 15;

/** A move that the guard has passed. */
export interface Plan extends Path {
  goal: Angles;
  damage: Damage;
}

/** Moves the joints, in joint angles and always through the guard, working around those that cannot move. */
export class Motion {
  /** Joints that were seen to jam, with their measured angles. */
  readonly jams = new Map<number, number>();
  /** Joints that the operator has fixed in place, with their declared angles. */
  readonly fixed = new Map<number, number>();
  /** Where the joints were last told to be. Feedback sags and rounds, so a joint that is to stay is sent this again. */
  holding: Angles;

  constructor(
    private readonly parts: RigParts,
    private readonly onJam: (joint: number, angle: number) => void,
  ) {
    this.holding = parts.rest;
  }

  /** The rig's geometry, with its stops narrowed to what the servos can travel. */
  get geometry(): Geometry {
    const { geometry, servos, calibration } = this.parts;
    const { travel } = servos;
    if (!travel) return geometry;
    return {
      ...geometry,
      stops: geometry.stops.map((stops, joint) => narrowStops(stops, travel[joint], calibration[joint])),
    };
  }

  pose(): Angles | null {
    const { servos, calibration } = this.parts;
    return servos.pose()?.map((shaft, joint) => this.fixed.get(joint) ?? toJoint(calibration[joint], shaft)) ?? null;
  }

  shafts(angles: Angles): Angles {
    return angles.map((angle, joint) => toShaft(this.parts.calibration[joint], angle));
  }

  /** Moves nothing. Throws `refused` if the guard finds no way. */
  async plan(wanted: Angles, damage: Damage): Promise<Plan> {
    const goal = wanted.map((angle, joint) => this.fixed.get(joint) ?? this.jams.get(joint) ?? angle);
    if (!this.parts.guarded) return { goal, damage, slow: false, waypoints: [goal] };
    const from = this.start();
    if (!this.parts.calibrated) return { goal, damage, slow: true, waypoints: await this.oneJointAtATime(goal) };
    const locked = damage.filter(({ kind }) => kind === 'stuck').map(({ joint }) => joint);
    const held = new Set([...locked, ...this.jams.keys(), ...this.fixed.keys()]);
    const path = await planPath(this.geometry, { from, to: goal, rest: this.parts.rest, held });
    return { goal, damage, ...path };
  }

  /** Follows a plan, and plans anew around each joint that jams. Resolves false if a jam leaves no way on. */
  async follow(plan: Plan, signal: AbortSignal): Promise<boolean> {
    const { servos, calibration, speed } = this.parts;
    for (const waypoint of plan.waypoints) {
      signal.throwIfAborted();
      const options = { speed: plan.slow ? Math.min(speed, radians(CREEP_SPEED_DEGREES)) : speed, signal };
      const outcomes = await servos.move(this.shafts(waypoint), options);
      this.holding = waypoint;
      if (!outcomes.some(({ outcome }) => outcome === 'jammed')) continue;

      this.holding = outcomes.map(({ angle }, joint) => toJoint(calibration[joint], angle));
      const newlyJammed = [...outcomes.keys()].filter(
        (joint) => outcomes[joint].outcome === 'jammed' && !this.jams.has(joint),
      );
      if (newlyJammed.length === 0) return false;
      for (const joint of newlyJammed) {
        this.jams.set(joint, this.holding[joint]);
        this.onJam(joint, this.holding[joint]);
      }
      const onwards = await this.plan(plan.goal, plan.damage).catch((error) => {
        if (!hasCode(error, 'refused')) throw error;
      });
      return onwards ? this.follow(onwards, signal) : false;
    }
    return true;
  }

  /** A joint pushed past its encoder's wrap reads a whole turn off, and a move from there would go the long way round. */
  private start(): Angles {
    const pose = this.pose() ?? this.holding;
    const wrapped = pose.findIndex((angle) => Math.abs(angle) > Math.PI + 1e-6);
    if (wrapped < 0) return pose;
    const remedy = 'Disable the rig, and turn it back by hand.';
    throw new LimberError('wrong-state', `Joint ${wrapped} is past its encoder's wrap. ${remedy}`);
  }

  private async oneJointAtATime(goal: Angles): Promise<Angles[]> {
    const { rest } = this.parts;
    const waypoints: Angles[] = [];
    let from = this.holding;
    for (const [joint, angle] of goal.entries()) {
      if (angle === from[joint]) continue;
      const limit = Math.max(radians(UNCALIBRATED_LIMIT_DEGREES), Math.abs(from[joint]));
      if (!(Math.abs(angle) <= limit + 1e-9) && angle !== rest[joint]) {
        const cause = `joint ${joint} must stay within ±${UNCALIBRATED_LIMIT_DEGREES}° until \`limber calibrate\` has saved its zero and stops`;
        throw new LimberError('refused', `The guard refused the move: ${cause}.`);
      }
      waypoints.push(...(await planOneJoint(this.geometry, { from, rest, joint, angle })).waypoints);
      from = from.with(joint, angle);
    }
    return waypoints;
  }
}
