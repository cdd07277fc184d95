import { cholesky, solveCholesky } from '../../../base/linear-algebra.ts';
import { clamp, radians } from '../../../base/plane.ts';
import { visitGaps } from '../../../hal/model/collisions.ts';
import { type Angles, armLength } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import { type ArmModel, Chain, guardedAngles } from './arm-model.ts';
import type { Member } from './ensemble.ts';

const LIMIT = Math.PI / 2;
/** What a pose keeps clear of obstacles, in metres, and of the stops. */
const CLEARANCE = 0.005;
const STOP_MARGIN = radians(2);
/** Using up all of the clearance costs 0.3 of a hit. */
const TRESPASS = 0.3 / CLEARANCE ** 2;
/** Radians. */
const LONGEST_STEP = 0.5;
/** Reweighted steps fall short, so all but the first are lengthened. */
const OVERSHOOT = 1.3;
/** As a share of the arm's length. */
const DAMPING = 0.02;

/** The nearest angle that a gene can command. */
export function withinRange(angle: number): number {
  return clamp(angle, -LIMIT, LIMIT);
}

/** A command and how good it is. */
export interface Shot {
  command: Angles;
  value: number;
}

/**
 * Improves a command for a whole ensemble. A miss `d` is worth `1/√(1 + d²/tolerance²)`: a hit counts most, and a near
 * miss, which makes the next trial easy, counts too. Reweighted Gauss-Newton steps raise the mean worth, less the costs
 * of a rough pose and of trespass.
 */
export class Aim {
  private readonly chain: Chain;
  private readonly hessian: Float64Array;
  private readonly gradient: Float64Array;
  private readonly rowX: Float64Array;
  private readonly rowY: Float64Array;

  /** The poses of the `guarded` arms are kept clear of stops and collisions. */
  constructor(
    private readonly task: Task,
    private readonly members: readonly Member[],
    private readonly guarded: readonly ArmModel[],
    private readonly smoothness = task.settings.smoothness,
  ) {
    const joints = task.geometry.links.length;
    this.chain = new Chain(joints);
    this.hessian = new Float64Array(joints * joints);
    this.gradient = new Float64Array(joints);
    this.rowX = new Float64Array(joints);
    this.rowY = new Float64Array(joints);
  }

  rate(command: Angles): Shot {
    return this.refine(command, 0);
  }

  refine(start: Angles, iterations: number): Shot {
    let best: Shot = { command: start, value: -Infinity };
    let command = start;
    let reach = 1;
    let step: number[] = [];
    for (let iteration = 0; ; iteration++) {
      this.hessian.fill(0);
      this.gradient.fill(0);
      const { worth, stiffness } = this.addMisses(command);
      const value = worth - this.addRoughness(command) - this.addTrespass(command);
      const gained = value - best.value;
      if (gained > 0) best = { command, value };
      if (iteration === iterations || Math.abs(gained) < 1e-4 * Math.abs(value)) return best;
      if (gained > 0) {
        step = this.solve(command, stiffness);
        reach = Math.min(iteration ? OVERSHOOT : 1, LONGEST_STEP / Math.max(...step.map(Math.abs)));
      } else reach /= 3;
      command = best.command.map((angle, joint) => withinRange(angle + reach * step[joint]));
    }
  }

  /** `stiffness` is the sum of the weights that the squared misses have in this step. */
  private addMisses(command: Angles): { worth: number; stiffness: number } {
    const { chain, hessian, gradient, rowX, rowY } = this;
    const { target, tolerance } = this.task;
    const joints = command.length;
    const scale = tolerance ** 2;
    let worth = 0;
    let stiffness = 0;
    for (const { arm, weight } of this.members) {
      const tip = chain.predict(arm, command);
      const missX = target.x - tip.x;
      const missY = target.y - tip.y;
      const spread = scale + missX * missX + missY * missY;
      const share = weight * Math.sqrt(scale / spread);
      const pull = share / spread;
      worth += share;
      stiffness += pull;
      for (let joint = 0; joint < joints; joint++) {
        const gain = arm.parameters[3 * joint + 1];
        const x = gain * (chain.y[joints] - chain.y[joint]);
        const y = gain * (chain.x[joint] - chain.x[joints]);
        rowX[joint] = x;
        rowY[joint] = y;
        gradient[joint] += pull * (x * missX + y * missY);
        for (let other = 0; other <= joint; other++) {
          hessian[joint * joints + other] += pull * (x * rowX[other] + y * rowY[other]);
        }
      }
    }
    return { worth, stiffness };
  }

  /** The variance of the angles, as in the archive's performance. */
  private addRoughness(command: Angles): number {
    const joints = command.length;
    const weight = this.smoothness / joints;
    const mean = command.reduce((sum, angle) => sum + angle, 0) / joints;
    let roughness = 0;
    for (let joint = 0; joint < joints; joint++) {
      roughness += weight * (command[joint] - mean) ** 2;
      this.gradient[joint] -= 2 * weight * (command[joint] - mean);
      this.hessian[joint * joints + joint] += 2 * weight;
    }
    return roughness;
  }

  /** The squared depth by which a pose comes too near a stop or an obstacle. */
  private addTrespass(command: Angles): number {
    const { hessian, gradient, rowX: slope } = this;
    const joints = command.length;
    let cost = 0;
    const push = (depth: number): void => {
      cost += TRESPASS * depth * depth;
      for (let joint = 0; joint < joints; joint++) {
        gradient[joint] += 2 * TRESPASS * depth * slope[joint];
        for (let other = 0; other <= joint; other++) {
          hessian[joint * joints + other] += 2 * TRESPASS * slope[joint] * slope[other];
        }
      }
    };
    for (const arm of this.guarded) {
      const angles = guardedAngles(arm, command);
      for (const [joint, { min, max }] of this.task.geometry.stops.entries()) {
        const excess = angles[joint] - clamp(angles[joint], min + STOP_MARGIN, max - STOP_MARGIN);
        const gain = arm.parameters[3 * joint + 1];
        if (excess === 0 || Math.abs(gain) < 0.05) continue;
        slope.fill(0)[joint] = (-Math.sign(excess) * gain * CLEARANCE) / STOP_MARGIN;
        push((Math.abs(excess) * CLEARANCE) / STOP_MARGIN);
      }
      const depth = this.depth(angles);
      if (depth === 0) continue;
      for (let joint = 0; joint < joints; joint++) {
        const nudged = angles.with(joint, angles[joint] + 1e-5 * arm.parameters[3 * joint + 1]);
        slope[joint] = (depth - this.depth(nudged)) / 1e-5;
      }
      push(depth);
    }
    return cost;
  }

  private depth(angles: Angles): number {
    let squared = 0;
    const add = (gap: number): void => {
      if (gap < CLEARANCE) squared += (CLEARANCE - gap) ** 2;
    };
    visitGaps(this.task.geometry, angles, add, CLEARANCE);
    return Math.sqrt(squared);
  }

  /** The damped step, in which a joint at the end of its range stays there. */
  private solve(command: Angles, stiffness: number): number[] {
    const { hessian, gradient } = this;
    const joints = command.length;
    const damping = stiffness * (DAMPING * armLength(this.task.geometry)) ** 2;
    for (let joint = 0; joint < joints; joint++) {
      const pinned = Math.abs(command[joint]) > LIMIT - 1e-6 && command[joint] * gradient[joint] > 0;
      hessian[joint * joints + joint] += pinned ? damping * 1e12 : damping;
    }
    cholesky(hessian, joints);
    solveCholesky(hessian, gradient);
    return Array.from(gradient);
  }
}
