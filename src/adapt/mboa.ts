import { distance, type Point } from '../../base/plane.ts';
import { angleOfGene, type Controller, tipPosition } from '../../hal/model/kinematics.ts';
import { controllerAt } from '../archive/archive.ts';
import { ElitePool, findElite, intactScores } from './elites.ts';
import { MapProcess } from './map-process.ts';
import type { Observation, Proposal, Strategy, Task } from './strategy.ts';

/** Time and memory grow as elites × measurements, so past this many measurements the older half is dropped. */
const MEMORY = 100;

/** The map-based Bayesian optimisation of Cully et al. (2015). A trial's score is minus its distance to the target. */
export class Mboa implements Strategy {
  private readonly pool: ElitePool;
  private readonly prior: Float64Array;
  private readonly measurements: { controller: Controller; score: number }[] = [];
  private process?: MapProcess;

  /** The acquisition is `μ + κ·uncertainty`. */
  constructor(
    private readonly task: Task,
    private readonly uncertainty: 'σ²' | 'σ',
  ) {
    this.pool = new ElitePool(task.archive);
    this.prior = intactScores(task.archive, task.target);
  }

  ask(): Proposal {
    return { controller: controllerAt(this.task.archive, this.pool.best(this.promise().values)) };
  }

  tell(observation: Observation): void {
    const { controller, position } = observation;
    this.pool.tell(observation);
    if (position) this.measurements.push({ controller, score: -distance(position, this.task.target) });
    if (this.measurements.length > MEMORY) {
      this.measurements.splice(0, MEMORY / 2);
      this.process = undefined;
    }
  }

  promise(): { label: string; values: Float64Array } {
    const { archive, settings, target } = this.task;
    this.process ??= new MapProcess(archive, this.prior, settings);
    for (const { controller, score } of this.measurements.slice(this.process.size)) {
      const intact = this.intactPosition(controller);
      this.process.add(intact, score + distance(intact, target));
    }
    const { mean, variance } = this.process;
    const values = mean.slice();
    const rooted = this.uncertainty === 'σ';
    for (let elite = 0; elite < values.length; elite++) {
      values[elite] += settings.kappa * (rooted ? Math.sqrt(variance[elite]) : variance[elite]);
    }
    return { label: `acquisition μ + κ${this.uncertainty}`, values };
  }

  private intactPosition(controller: Controller): Point {
    const { archive, geometry } = this.task;
    const elite = findElite(archive, controller);
    if (elite === undefined) return tipPosition(geometry, controller.map(angleOfGene));
    return { x: archive.x[elite], y: archive.y[elite] };
  }
}
