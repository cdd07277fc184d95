import { clamp, type Point, radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import type { Angles } from '../../hal/model/geometry.ts';
import { angleOfGene, geneOfAngle, jointPositions } from '../../hal/model/kinematics.ts';
import { controllerAt } from '../archive/archive.ts';
import { ElitePool, intactScores } from './elites.ts';
import type { Observation, Proposal, Strategy, Task } from './strategy.ts';

/** After this many failures in a row, the servo loop starts afresh from an elite. */
const PATIENCE = 8;
/** Radians of random motion added to each joint after a failure, so that no move is repeated. */
const JITTER = 0.03;

/** The control that needs no model of damage: damped least squares on the measured error, with Broyden's update. */
export class VisualServo implements Strategy {
  private readonly pool: ElitePool;
  private last?: { angles: Angles; position: Point };
  /** What the measurements add to the intact arm's Jacobian: a column for each joint. */
  private readonly correction: Point[];
  private failuresInARow = 0;
  private told = 0;
  private readonly refused = new Set<string>();

  constructor(private readonly task: Task) {
    this.pool = new ElitePool(task.archive);
    this.correction = task.geometry.links.map(() => ({ x: 0, y: 0 }));
  }

  ask(): Proposal {
    const { archive, seed } = this.task;
    if (this.last && this.failuresInARow < PATIENCE) {
      const random = new Random(seed, 'visual servo', this.told);
      const { angles, position } = this.last;
      const step = this.step(angles, position);
      const controller = angles.map((angle, joint) => {
        const jitter = random.normal(JITTER * this.failuresInARow);
        return clamp(geneOfAngle(angle + step[joint] / 2 ** this.failuresInARow + jitter), 0, 1);
      });
      if (!this.refused.has(controller.join())) return { controller };
    }
    return { controller: controllerAt(archive, this.pool.best(this.promise().values)) };
  }

  tell(observation: Observation): void {
    const { controller, position, missing } = observation;
    this.pool.tell(observation);
    this.told++;
    this.failuresInARow = position ? 0 : this.failuresInARow + 1;
    if (missing === 'refused') this.refused.add(controller.join());
    if (!position) return;
    const angles = controller.map(angleOfGene);
    this.correct(angles, position);
    this.last = { angles, position };
  }

  promise(): { label: string; values: Float64Array } {
    return { label: 'intact score', values: intactScores(this.task.archive, this.task.target) };
  }

  /** Turning a joint moves the tip at right angles to the line from that joint to the tip. */
  private jacobian(angles: Angles): Point[] {
    const points = jointPositions(this.task.geometry, angles);
    const tip = points[angles.length];
    return this.correction.map(({ x, y }, joint) => ({
      x: x + tip.y - points[joint].y,
      y: y + points[joint].x - tip.x,
    }));
  }

  /** `Δq = Jᵀ(JJᵀ + λ²I)⁻¹e`, cut to the longest step. */
  private step(angles: Angles, position: Point): number[] {
    const { target, settings } = this.task;
    const jacobian = this.jacobian(angles);
    const xx = jacobian.reduce((sum, { x }) => sum + x * x, settings.damping ** 2);
    const yy = jacobian.reduce((sum, { y }) => sum + y * y, settings.damping ** 2);
    const xy = jacobian.reduce((sum, { x, y }) => sum + x * y, 0);
    const error = { x: target.x - position.x, y: target.y - position.y };
    const pullX = (yy * error.x - xy * error.y) / (xx * yy - xy * xy);
    const pullY = (xx * error.y - xy * error.x) / (xx * yy - xy * xy);
    const step = jacobian.map(({ x, y }) => x * pullX + y * pullY);
    const scale = Math.min(1, radians(settings.maxStep) / Math.hypot(...step));
    return step.map((turn) => turn * scale);
  }

  /** Broyden's rule: `J ← J + (Δp − JΔq)Δqᵀ / ΔqᵀΔq`. */
  private correct(angles: Angles, position: Point): void {
    const { last } = this;
    if (!last) return;
    const step = angles.map((angle, joint) => angle - last.angles[joint]);
    const squared = step.reduce((sum, turn) => sum + turn * turn, 0);
    if (squared < 1e-12) return;
    const surprise = { x: position.x - last.position.x, y: position.y - last.position.y };
    for (const [joint, { x, y }] of this.jacobian(last.angles).entries()) {
      surprise.x -= x * step[joint];
      surprise.y -= y * step[joint];
    }
    for (const [joint, column] of this.correction.entries()) {
      column.x += (surprise.x * step[joint]) / squared;
      column.y += (surprise.y * step[joint]) / squared;
    }
  }
}
