import { serveWorker } from '../../../platform/workers.ts';
import { createStrategy } from '../../adapt/index.ts';
import type { Observation, Strategy, StrategyOptions } from '../../adapt/strategy.ts';
import type { StrategyName } from '../../api/strategies.ts';

/** One run has the arm at a time, so one strategy is enough. */
let strategy: Strategy;

const methods = {
  begin(name: StrategyName, options: StrategyOptions): void {
    strategy = createStrategy(name, options);
  },
  ask: () => strategy.ask(),
  tell: (observation: Observation) => strategy.tell(observation),
  belief: () => strategy.belief?.(),
};

export type StrategyWorker = typeof methods;

serveWorker(methods);
