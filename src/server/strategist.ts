import type { Observation } from '../adapt/strategy.ts';
import type { Run } from '../api/runs.ts';
import type { StrategyName } from '../api/strategies.ts';
import type { Archive } from '../archive/archive.ts';
import type { Chooser } from '../runs/loop.ts';
import { strategyOptionsOf } from '../runs/run.ts';
import { unlessAborted } from './context.ts';
import { LastingWorker } from './workers/lasting.ts';
import type { StrategyWorker } from './workers/strategy.ts';

/** Hosts the strategy of the run that has the arm, on a thread of its own. */
export class Strategist {
  private readonly worker = new LastingWorker<StrategyWorker>('src/server/workers/strategy');

  /** Once `signal` aborts, nobody waits for the strategy any longer. */
  async host(run: Run, archive: Archive, signal: AbortSignal, history?: readonly Observation[]): Promise<Chooser> {
    const { call } = this.worker;
    signal.throwIfAborted();
    await unlessAborted(signal, call('begin', run.strategy as StrategyName, strategyOptionsOf(run, archive, history)));
    // A trial that is stored is reported, whatever became of the arm since.
    const afterTrial = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
      unlessAborted(signal, work).catch((error) => {
        if (error !== signal.reason) throw error;
        return undefined;
      });
    return {
      ask: () => unlessAborted(signal, call('ask')),
      tell: (observation) => afterTrial(call('tell', observation)),
      belief: () => afterTrial(call('belief')),
    };
  }

  close(): Promise<void> {
    return this.worker.close();
  }
}
