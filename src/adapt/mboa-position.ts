import { clamp } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import type { Angles } from '../../hal/model/geometry.ts';
import { angleOfGene, geneOfAngle } from '../../hal/model/kinematics.ts';
import type { Belief } from '../api/belief.ts';
import { controllerAt } from '../archive/archive.ts';
import { ElitePool, intactScores } from './elites.ts';
import { type Account, branch, type Explanation, explanations, firstAccount } from './position/accounts.ts';
import { Aim } from './position/aim.ts';
import { type ArmModel, Chain, jointAngles } from './position/arm-model.ts';
import { diagnose } from './position/diagnosis.ts';
import { drawEnsemble, type Failure, isAllowed, weighByFailures } from './position/ensemble.ts';
import { bestShot, type Outlook, plan } from './position/plan.ts';
import { Priors } from './position/priors.ts';
import { isOutOfReach } from './position/reach.ts';
import type { Observation, Proposal, Strategy, Task } from './strategy.ts';

/** It reasons from at least this many of the latest measurements, and from fewer than twice as many. */
const MEMORY = 12;
const SHORTLIST = 32;

/** Bayesian optimisation over a model of the damaged arm, learned from measured positions. See docs/strategies.md. */
export class MboaPosition implements Strategy {
  private readonly priors: Priors;
  private readonly pool: ElitePool;
  private readonly readings: { command: Angles; position: { x: number; y: number }; index: number }[] = [];
  private readonly failures: Failure[] = [];
  /** The accounts of `readings[from, to)`, worked out when they are needed. */
  private known?: { from: number; to: number; accounts: Account[]; explanations: Explanation[] };

  constructor(private readonly task: Task) {
    this.priors = new Priors(task);
    this.pool = new ElitePool(task.archive);
  }

  tell(observation: Observation): void {
    const { controller, position, missing = 'unseen' } = observation;
    const command = controller.map(angleOfGene);
    const index = this.readings.length + this.failures.length;
    if (position) this.readings.push({ command, position, index });
    else this.failures.push({ command, missing, index });
    this.pool.tell(observation);
  }

  ask(): Proposal {
    const { task, readings } = this;
    const outlook = this.outlook();
    const belief = readings.length ? { belief: this.belief() } : {};
    if (readings.length === 0 && this.failures.length < 3) return { controller: this.bestElite(outlook) };
    const { command, closest } = plan(outlook);
    const unreachable = !outlook.isShunned(closest.command) && isOutOfReach(outlook, this.explain()[0], closest);
    const controller = task.settings.archiveOnly
      ? this.bestElite(outlook)
      : (unreachable ? closest.command : command).map((angle) => clamp(geneOfAngle(angle), 0, 1));
    return { controller, ...belief, ...(unreachable && { unreachable }) };
  }

  belief(): Belief {
    return diagnose(this.explain());
  }

  promise(): { label: string; values: Float64Array } {
    return { label: 'predicted score', values: this.scores(this.explain()[0].fit) };
  }

  private explain(): Explanation[] {
    const { readings, task } = this;
    const from = MEMORY * Math.max(0, Math.floor(readings.length / MEMORY) - 1);
    const to = readings.length;
    if (this.known?.to !== to) {
      const earlier = this.known?.from === from ? this.known : undefined;
      let accounts = earlier?.accounts ?? [firstAccount(this.priors, from ? readings[from].index : 0)];
      for (const reading of readings.slice(earlier?.to ?? from))
        accounts = branch(accounts, reading, reading.index, task);
      this.known = { from, to, accounts, explanations: explanations(accounts) };
    }
    return this.known.explanations;
  }

  private outlook(): Outlook {
    const { task, readings } = this;
    const { geometry } = task;
    const random = new Random(task.seed, 'position', readings.length + this.failures.length);
    const [{ account, fit: lead }] = this.explain();
    const failures = this.failures.filter(({ index }) => index >= account.since).slice(-50);
    const members = weighByFailures(drawEnsemble(this.explain(), task, random), failures, task);
    const lastMeasured = readings.at(-1)?.index ?? -1;
    const inARow = failures.filter(({ index }) => index > lastMeasured).length;
    const radius = ({ index, missing }: Failure): number => {
      if (index > lastMeasured) return missing === 'refused' ? 0.05 * inARow : 1e-6 + 0.3 * (inARow - 1);
      return missing === 'refused' ? 0.03 : 0;
    };
    const apart = (a: Angles, b: Angles): number => Math.hypot(...a.map((angle, joint) => angle - b[joint]));
    const isShunned = (command: Angles): boolean =>
      failures.some((failure) => apart(command, failure.command) < radius(failure)) ||
      this.failures.some((failure) => failure.missing === 'refused' && apart(command, failure.command) < 1e-6);
    // A guard that does not know the damage checks the pose as it was commanded.
    const intact = firstAccount(this.priors, 0).fits[0];
    const blind =
      failures.some(({ command, missing }) => missing === 'refused' && !isAllowed(geometry, command)) &&
      lead.anchors.every(({ command }) => isAllowed(geometry, command));
    return { task, members, lead, guarded: blind ? [lead, intact] : [lead], isShunned, random };
  }

  private scores(arm: ArmModel): Float64Array {
    const { archive, target, geometry } = this.task;
    if (arm.anchors.length === 0) return intactScores(archive, target);
    const chain = new Chain(geometry.links.length);
    return archive.x.map((_, elite) => {
      const tip = chain.predict(arm, controllerAt(archive, elite).map(angleOfGene));
      return -Math.hypot(tip.x - target.x, tip.y - target.y);
    });
  }

  private bestElite(outlook: Outlook): number[] {
    const { archive, geometry } = this.task;
    const scores = this.scores(outlook.lead);
    const shortlist: number[][] = [];
    for (let looked = 0; looked < 200 && shortlist.length < (this.readings.length ? SHORTLIST : 1); looked++) {
      const elite = this.pool.best(scores);
      scores[elite] = -Infinity;
      const controller = controllerAt(archive, elite);
      if (isAllowed(geometry, jointAngles(outlook.lead, controller.map(angleOfGene)))) shortlist.push(controller);
    }
    const aim = new Aim(this.task, outlook.members, []);
    const shots = shortlist.map((controller) => aim.rate(controller.map(angleOfGene)));
    const best = bestShot(outlook, shots);
    return best ? shortlist[shots.indexOf(best)] : controllerAt(archive, this.pool.best(scores));
  }
}
