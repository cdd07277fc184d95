import { greatest, sum } from 'd3-array';
import { distance } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { angleOfGene } from '../../../hal/model/kinematics.ts';
import { controllerAt } from '../../archive/archive.ts';
import type { ElitePool } from '../elites.ts';
import type { Task } from '../strategy.ts';
import type { Shot } from './aim.ts';
import { type ArmModel, Chain, isAllowed } from './arm-model.ts';
import { drawEnsemble, type Member } from './ensemble.ts';
import { explainRefusal, type Failure, isInside, shunning, weighByFailures } from './failures.ts';
import type { Fit } from './fit.ts';
import type { Posterior } from './posterior.ts';
import { type Condition, SOUND } from './priors.ts';

/** How many members are asked whether the guard would allow a command. */
const JURY = 12;

/** All that the next command is chosen by. */
export class Outlook {
  readonly random: Random;
  readonly members: Member[];
  /** The likeliest arm. */
  readonly lead: Fit;
  readonly condition: Condition;
  /** The arms whose poses must be valid. */
  readonly guarded: ArmModel[];
  readonly isShunned: (command: Angles) => boolean;
  private readonly chain: Chain;

  constructor(
    readonly task: Task,
    readonly pool: ElitePool,
    posterior: Posterior,
    allFailures: readonly Failure[],
  ) {
    const explanations = posterior.explain();
    const [{ account, fit }] = explanations;
    const failures = allFailures.filter(({ after }) => after >= account.since);
    this.random = new Random(task.seed, 'position', posterior.readings.length + allFailures.length);
    this.members = weighByFailures(drawEnsemble(explanations, task.settings.effort, this.random), failures, task);
    this.lead = fit;
    this.condition = posterior.priors.conditions[fit.condition];
    // A guard that was not told of the damage checks the pose of a sound arm.
    const sound = {
      ...fit,
      modes: fit.modes.map(() => SOUND),
      parameters: posterior.priors.links.flatMap((link) => [0, 1, link]),
    };
    const likely = this.members.toSorted((a, b) => b.weight - a.weight).map(({ arm }) => arm);
    this.guarded = [...new Set([fit, ...explainRefusal([fit, sound, ...likely], failures, task)])];
    this.isShunned = shunning(allFailures, posterior.readings.length);
    this.chain = new Chain(task.geometry.links.length);
  }

  elite(elite: number): number[] {
    return controllerAt(this.task.archive, elite).map(angleOfGene);
  }

  miss(command: Angles, arm: ArmModel = this.lead): number {
    return distance(this.chain.predict(arm, command), this.task.target);
  }

  /** Whether, as far as is known, the move would be made and measured. */
  isOpen(command: Angles): boolean {
    const { geometry, visible } = this.task;
    return (
      !this.isShunned(command) &&
      this.guarded.every((arm) => isAllowed(geometry, arm, command)) &&
      (!visible || isInside(visible, this.chain.predict(this.lead, command)))
    );
  }

  /** The shot with the highest value, less a toll for the chance that it is refused or not seen. */
  choose(shots: readonly Shot[]): Shot | undefined {
    const { geometry, visible } = this.task;
    const jury = this.members.filter((_, index) => index % Math.ceil(this.members.length / JURY) === 0);
    const share = (holds: (arm: ArmModel) => boolean): number =>
      sum(jury, ({ arm, weight }) => (holds(arm) ? weight : 0)) / sum(jury, ({ weight }) => weight);
    const merit = ({ command, value }: Shot): number =>
      value -
      (this.guarded.every((arm) => isAllowed(geometry, arm, command)) ? 0 : 1) -
      0.2 * share((arm) => !isAllowed(geometry, arm, command)) -
      (visible ? 0.5 * share((arm) => !isInside(visible, this.chain.predict(arm, command))) : 0);
    return greatest(
      shots.filter(({ command }) => !this.isShunned(command)),
      merit,
    );
  }
}
