import { mean, median } from 'd3-array';
import { type Evolution, evolveRobots } from '../src/morphology/index.ts';

const SEEDS = 100;

const MEASURES: Record<string, (runs: Evolution[]) => unknown> = {
  'runs whose whole first population scores 0': (runs) => runs.filter((run) => run.generations[0].best === 0).length,
  'runs that find a replicator': (runs) => runs.filter((run) => run.firstReplicator).length,
  'median generation of the first, where there is one': (runs) => median(runs, (run) => run.firstReplicator) ?? 'none',
  'median replicators in the last generation': (runs) => median(runs, (run) => run.generations.at(-1)?.replicators),
  'mean of the best fitness': (runs) => mean(runs, (run) => run.best.fitness)?.toFixed(2),
  'runs that find a replicator of 6 blocks': (runs) =>
    runs.filter(({ best }) => best.fitness === 1 && best.blocks === 6).length,
};

// 30 floats give the coordinate encoding the 10 blocks that 20 give the cursor.
const columns = new Map<string, Evolution[]>();
for (const [encoding, maxGenome] of [
  ['cursor', 20],
  ['coordinate', 20],
  ['coordinate', 30],
] as const) {
  const runs: Evolution[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) runs.push(await evolveRobots({ encoding, maxGenome, seed, top: 1 }));
  columns.set(`${encoding}, ${maxGenome} floats`, runs);
}

console.log(`| of ${SEEDS} seeds | ${[...columns.keys()].join(' | ')} |\n|---|---|---|---|`);
for (const [name, measure] of Object.entries(MEASURES)) {
  console.log(`| ${name} | ${[...columns.values()].map(measure).join(' | ')} |`);
}
