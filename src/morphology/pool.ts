import { setImmediate } from 'node:timers/promises';
import { WorkerClient } from '../../platform/workers.ts';
import { type BatchOptions, scoreBatch } from './batch.ts';
import type { Genome } from './genome.ts';
import type { Score } from './score.ts';

/** Small enough that one slow robot does not leave the other threads idle for long. */
const BATCH_SIZE = 25;

/** Scores genomes on the caller's thread if `threads` is 1, and otherwise on that many workers. */
export class ScoringPool {
  private readonly workers: WorkerClient<{ scoreBatch: typeof scoreBatch }>[];

  constructor(
    threads: number,
    private readonly options: BatchOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.workers = Array.from({ length: threads > 1 ? threads : 0 }, () => new WorkerClient('src/morphology/worker'));
  }

  async score(genomes: readonly Genome[]): Promise<(Score | null)[]> {
    const batches: (Score | null)[][] = [];
    let taken = 0;
    const work = async (worker?: (typeof this.workers)[number]): Promise<void> => {
      while (taken * BATCH_SIZE < genomes.length) {
        this.signal?.throwIfAborted();
        const index = taken++;
        const batch = genomes.slice(index * BATCH_SIZE, taken * BATCH_SIZE);
        batches[index] = await (worker?.call('scoreBatch', batch, this.options) ??
          setImmediate(scoreBatch(batch, this.options)));
      }
    };
    // Two batches are in flight for each worker, so that none waits for its next.
    await (this.workers.length > 0 ? Promise.all([...this.workers, ...this.workers].map(work)) : work());
    return batches.flat();
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }
}
