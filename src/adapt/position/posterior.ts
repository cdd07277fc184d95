import type { Task } from '../strategy.ts';
import { type Account, branch, type Explanation, explanations, firstAccount } from './accounts.ts';
import type { Measurement } from './arm-model.ts';
import { Priors } from './priors.ts';

/** It reasons from at least this many of the latest readings, and from fewer than twice as many. */
const MEMORY = 12;

/** What the readings say about the arm, worked out when it is asked for. */
export class Posterior {
  readonly readings: Measurement[] = [];
  readonly priors: Priors;
  private known?: { from: number; to: number; accounts: Account[]; explanations: Explanation[] };

  constructor(private readonly task: Task) {
    this.priors = new Priors(task);
  }

  /** Likeliest first. */
  explain(): Explanation[] {
    const { readings, known } = this;
    const to = readings.length;
    if (known?.to === to) return known.explanations;
    // Forgetting a block at a time bounds the cost, and keeps the result the same whenever it was last asked for.
    const from = MEMORY * Math.max(0, Math.floor(to / MEMORY) - 1);
    const earlier = known?.from === from ? known : { to: from, accounts: [firstAccount(this.priors, from)] };
    let { accounts } = earlier;
    for (let index = earlier.to; index < to; index++) accounts = branch(accounts, readings[index], index, this.task);
    this.known = { from, to, accounts, explanations: explanations(accounts) };
    return this.known.explanations;
  }
}
