import { cholesky, solveCholesky } from '../../../base/linear-algebra.ts';
import { clamp, radians } from '../../../base/plane.ts';
import { visitGaps } from '../../../hal/model/collisions.ts';
import { type Angles, armLength } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import { type ArmModel, Chain, jointAngles } from './arm-model.ts';
import type { Member } from './ensemble.ts';

const LIMIT = Math.PI / 2;
/** What a pose keeps clear of obstacles, in metres, and of the stops. */
const CLEARANCE = 0.008;
const STOP_MARGIN = radians(2);
const LONGEST_STEP = 0.5;
const POWER = 0.3;
const OVER = 1.3;
const DAMP = 0.02;
const WIDTH = 0.8;

/** A command and how good it is. */
export interface Shot {
  command: Angles;
  value: number;
}

/**
 * Improves a command for a whole ensemble. A miss `d` is worth `(1 + d²/s²)^−p`, with `s` about the tolerance: a hit counts
 * most, and a near miss, which makes the next trial easy, counts too. Reweighted Gauss-Newton steps raise the mean worth.
 */
export class Aim {
  private readonly chain: Chain;
  private readonly hessian: Float64Array;
  private readonly gradient: Float64Array;
  private readonly rowX: Float64Array;
  private readonly rowY: Float64Array;
  private readonly length: number;

  /** The poses of the `guarded` arms are kept clear of stops and collisions. */
  constructor(
    private readonly task: Task,
    private readonly members: readonly Member[],
    private readonly guarded: readonly ArmModel[],
    private readonly smoothness = task.settings.smoothness,
    private readonly clearance = CLEARANCE,
  ) {
    const joints = task.geometry.links.length;
    this.chain = new Chain(joints);
    this.hessian = new Float64Array(joints * joints);
    this.gradient = new Float64Array(joints);
    this.rowX = new Float64Array(joints);
    this.rowY = new Float64Array(joints);
    this.length = armLength(task.geometry);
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
      const value = worth - this.addRoughness(command) - this.addTrespass(command, stiffness);
      const gained = value - best.value;
      if (gained > 0) best = { command, value };
      if (iteration === iterations || Math.abs(gained) < 1e-4 * Math.abs(value)) return best;
      if (gained > 0) {
        step = this.solve(command, stiffness);
        reach = Math.min(iteration ? OVER : 1, LONGEST_STEP / Math.max(...step.map(Math.abs)));
      } else reach /= 3;
      command = best.command.map((angle, joint) => clamp(angle + reach * step[joint], -LIMIT, LIMIT));
    }
  }

  /** `stiffness` is the sum of the weights that the squared misses have in this step. */
  private addMisses(command: Angles): { worth: number; stiffness: number } {
    const { chain, hessian, gradient, rowX, rowY } = this;
    const { target, tolerance } = this.task;
    const joints = command.length;
    const scale = (WIDTH * tolerance) ** 2;
    let worth = 0;
    let stiffness = 0;
    for (const { arm, weight } of this.members) {
      const tip = chain.predict(arm, command);
      const missX = target.x - tip.x;
      const missY = target.y - tip.y;
      const spread = scale + missX * missX + missY * missY;
      const share = weight * Math.exp(POWER * Math.log(scale / spread));
      const pull = (2 * POWER * share) / spread;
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

  /** Each gap that is too small pulls like a miss of that depth. */
  private addTrespass(command: Angles, stiffness: number): number {
    const { geometry } = this.task;
    const { rowX: slope } = this;
    const joints = command.length;
    let cost = 0;
    const push = (depth: number): void => {
      cost += 0.02 * (depth / CLEARANCE) ** 2;
      for (let joint = 0; joint < joints; joint++) {
        this.gradient[joint] += stiffness * depth * slope[joint];
        for (let other = 0; other <= joint; other++) {
          this.hessian[joint * joints + other] += stiffness * slope[joint] * slope[other];
        }
      }
    };
    for (const arm of this.guarded) {
      const angles = jointAngles(arm, command);
      const lever = this.length / 3;
      for (const [joint, { min, max }] of geometry.stops.entries()) {
        const excess = angles[joint] - clamp(angles[joint], min + STOP_MARGIN, max - STOP_MARGIN);
        const gain = arm.parameters[3 * joint + 1];
        if (excess === 0 || Math.abs(gain) < 0.05) continue;
        slope.fill(0)[joint] = -Math.sign(excess) * gain * lever;
        push(Math.abs(excess) * lever);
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
      if (gap < this.clearance) squared += (this.clearance - gap) ** 2;
    };
    visitGaps(this.task.geometry, angles, add, this.clearance);
    return Math.sqrt(squared);
  }

  /** The damped step, in which a joint at the end of its range stays there. */
  private solve(command: Angles, stiffness: number): number[] {
    const { hessian, gradient } = this;
    const joints = command.length;
    const damping = stiffness * this.length * (DAMP * DAMP * this.length);
    for (let joint = 0; joint < joints; joint++) {
      const pinned = Math.abs(command[joint]) > LIMIT - 1e-6 && command[joint] * gradient[joint] > 0;
      hessian[joint * joints + joint] += pinned ? damping * 1e12 : damping;
    }
    cholesky(hessian, joints);
    solveCholesky(hessian, gradient);
    return Array.from(gradient);
  }
}
