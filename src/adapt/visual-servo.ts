import { clamp, type Point, radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import type { Angles, Geometry } from '../../hal/model/geometry.ts';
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
  private readonly refused = new Set<string>();
  /** The latest measurement, and the Jacobian there: a column for each joint. */
  private last?: { angles: Angles; position: Point; jacobian: Point[] };
  private failuresInARow = 0;
  private told = 0;

  constructor(private readonly task: Task) {
    this.pool = new ElitePool(task.archive);
  }

  ask(): Proposal {
    const { last, failuresInARow } = this;
    const { archive, seed, target, settings } = this.task;
    if (last && failuresInARow < PATIENCE) {
      const random = new Random(seed, 'visual servo', this.told);
      const error = { x: target.x - last.position.x, y: target.y - last.position.y };
      const step = dampedStep(last.jacobian, error, settings.damping);
      const scale = Math.min(1, radians(settings.maxStep) / Math.hypot(...step)) / 2 ** failuresInARow;
      const controller = last.angles.map((angle, joint) =>
        clamp(geneOfAngle(angle + scale * step[joint] + random.normal(JITTER * failuresInARow)), 0, 1),
      );
      if (controller.every(Number.isFinite) && !this.refused.has(controller.join())) return { controller };
    }
    return { controller: controllerAt(archive, this.pool.best(this.promise().values)) };
  }

  tell(observation: Observation): void {
    const { controller, position, missing } = observation;
    const { last, task } = this;
    this.pool.tell(observation);
    this.told++;
    this.failuresInARow = position ? 0 : this.failuresInARow + 1;
    if (missing === 'refused') this.refused.add(controller.join());
    if (!position) return;
    const angles = controller.map(angleOfGene);
    const step = angles.map((angle, joint) => angle - (last?.angles[joint] ?? 0));
    // What was learned at one pose says little about a pose that is much more than a step away.
    const jacobian =
      last && Math.hypot(...step) < 1.5 * radians(task.settings.maxStep)
        ? broyden(last.jacobian, step, { x: position.x - last.position.x, y: position.y - last.position.y })
        : intactJacobian(task.geometry, angles);
    this.last = { angles, position, jacobian };
  }

  promise(): { label: string; values: Float64Array } {
    return { label: 'intact score (−distance, m)', values: intactScores(this.task.archive, this.task.target) };
  }
}

/** Turning a joint moves the tip at right angles to the line from that joint to the tip. */
function intactJacobian(geometry: Geometry, angles: Angles): Point[] {
  const points = jointPositions(geometry, angles);
  const tip = points[angles.length];
  return points.slice(0, -1).map(({ x, y }) => ({ x: tip.y - y, y: x - tip.x }));
}

/** `Δq = Jᵀ(JJᵀ + λ²I)⁻¹e` */
function dampedStep(jacobian: readonly Point[], error: Point, damping: number): number[] {
  const xx = jacobian.reduce((sum, { x }) => sum + x * x, damping ** 2);
  const yy = jacobian.reduce((sum, { y }) => sum + y * y, damping ** 2);
  const xy = jacobian.reduce((sum, { x, y }) => sum + x * y, 0);
  const pullX = (yy * error.x - xy * error.y) / (xx * yy - xy * xy);
  const pullY = (xx * error.y - xy * error.x) / (xx * yy - xy * xy);
  return jacobian.map(({ x, y }) => x * pullX + y * pullY);
}

/** `J + (Δp − JΔq)Δqᵀ / ΔqᵀΔq` */
function broyden(jacobian: Point[], step: readonly number[], moved: Point): Point[] {
  const squared = step.reduce((sum, turn) => sum + turn * turn, 0);
  if (squared < 1e-12) return jacobian;
  const surpriseX = jacobian.reduce((rest, { x }, joint) => rest - x * step[joint], moved.x);
  const surpriseY = jacobian.reduce((rest, { y }, joint) => rest - y * step[joint], moved.y);
  return jacobian.map(({ x, y }, joint) => ({
    x: x + (surpriseX * step[joint]) / squared,
    y: y + (surpriseY * step[joint]) / squared,
  }));
}
