import { Random } from '../../base/random.ts';
import { controllerAt } from '../archive/archive.ts';
import { ElitePool } from './elites.ts';
import type { Observation, Proposal, Strategy, Task } from './strategy.ts';

/** A control that learns nothing: a random elite each trial. */
export class RandomElites implements Strategy {
  private readonly pool: ElitePool;
  private told = 0;

  constructor(private readonly task: Task) {
    this.pool = new ElitePool(task.archive);
  }

  ask(): Proposal {
    const { archive, seed } = this.task;
    const random = new Random(seed, 'random elite', this.told);
    return { controller: controllerAt(archive, this.pool.best(archive.x.map(() => random.uniform()))) };
  }

  tell(observation: Observation): void {
    this.pool.tell(observation);
    this.told++;
  }
}
