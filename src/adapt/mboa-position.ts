import { distance, type Point } from '../../base/plane.ts';
import type { Angles } from '../../hal/model/geometry.ts';
import { angleOfGene, geneOfAngle } from '../../hal/model/kinematics.ts';
import type { Belief } from '../api/belief.ts';
import { controllerAt } from '../archive/archive.ts';
import { ElitePool, findElite } from './elites.ts';
import { Chain } from './position/arm-model.ts';
import { diagnose } from './position/diagnosis.ts';
import type { Failure } from './position/failures.ts';
import { Outlook } from './position/outlook.ts';
import { Posterior } from './position/posterior.ts';
import { nextCommand } from './position/reach.ts';
import { bestElite } from './position/shortlist.ts';
import type { Observation, Proposal, Strategy, Task } from './strategy.ts';

/** Bayesian optimisation over a model of the damaged arm, learned from measured positions. See docs/strategies.md. */
export class MboaPosition implements Strategy {
  private readonly posterior: Posterior;
  private readonly pool: ElitePool;
  private readonly failures: Failure[] = [];
  /** A run asks for the belief after each trial, and the next proposal carries it too. */
  private diagnosis?: Belief;

  constructor(private readonly task: Task) {
    this.posterior = new Posterior(task);
    this.pool = new ElitePool(task.archive);
  }

  ask(): Proposal {
    const { task, posterior, failures } = this;
    const outlook = new Outlook(task, this.pool, posterior, failures);
    if (posterior.readings.length + failures.length === 0) {
      return { controller: this.controllerOf(bestElite(outlook, outlook.members)) };
    }
    const { command, unreachable } = nextCommand(outlook);
    // The arm may have been repaired since the history ended, so giving up takes a reading from this run.
    const givesUp = unreachable && posterior.readings.length > task.remembered;
    return { controller: this.controllerOf(command), belief: this.belief(), ...(givesUp && { unreachable }) };
  }

  tell(observation: Observation): void {
    const { controller, position, missing = 'unseen' } = observation;
    const { readings } = this.posterior;
    const command = controller.map(angleOfGene);
    this.diagnosis = undefined;
    if (position) readings.push({ command, position });
    else this.failures.push({ command, missing, after: readings.length });
    if (this.task.settings.archiveOnly) this.pool.tell(observation);
  }

  belief(): Belief {
    this.diagnosis ??= diagnose(this.posterior.explain());
    return this.diagnosis;
  }

  promise(): { label: string; values: Float64Array } {
    const { archive, target, geometry } = this.task;
    const [{ fit }] = this.posterior.explain();
    const chain = new Chain(geometry.links.length);
    const tipOf = (elite: number): Point => chain.predict(fit, controllerAt(archive, elite).map(angleOfGene));
    return {
      label: 'predicted score (−distance, m)',
      values: archive.x.map((_, elite) => -distance(tipOf(elite), target)),
    };
  }

  /** An elite is given back with its very digits, which the round trip through angles does not keep. */
  private controllerOf(command: Angles): number[] {
    const controller = command.map(geneOfAngle);
    const elite = findElite(this.task.archive, controller);
    return elite === undefined ? controller : controllerAt(this.task.archive, elite);
  }
}
