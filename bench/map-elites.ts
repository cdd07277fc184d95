// npm run bench -- map-elites [PEER [ARGUMENTS]]
// PEER is a program that runs 20 million evaluations of the same job and prints {"cells": …, "meanPerformance": …}.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { uniformGeometry } from '../hal/model/geometry.ts';
import { archiveInfo } from '../src/archive/archive.ts';
import { type BuildOptions, buildArchive } from '../src/archive/build.ts';
import { readArchive, writeArchive } from '../src/archive/files.ts';
import { ArchiveLibrary } from '../src/archive/library.ts';
import { plainMapElites } from './support/plain-map-elites.ts';

const EVALUATIONS = 20_000_000;
const [peer, ...peerArguments] = process.argv.slice(2);

type Quality = { cells: number; meanPerformance: number };
type Timed<Result> = { seconds: number; result: Result };

/** The run that took the median time. */
async function timed<Result>(work: () => Result | Promise<Result>, repeats = 1): Promise<Timed<Result>> {
  const runs: Timed<Result>[] = [];
  while (runs.length < repeats) {
    const start = performance.now();
    const result = await work();
    runs.push({ seconds: (performance.now() - start) / 1000, result });
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[repeats >> 1];
}

function printTable(header: string[], rows: (string | number)[][]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}

const build = (options: BuildOptions) => async (): Promise<Quality> =>
  archiveInfo(await buildArchive({ evaluations: EVALUATIONS, workers: 2, ...options }));

// Before anything else has raised the process's peak.
await build({})();
const peakMegabytes = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);

const limber = await timed(build({}), 3);
const baseline = await timed(() => plainMapElites(EVALUATIONS));
const contenders: [string, Timed<Quality>][] = [
  ['Limber, 2 workers, collisions checked', limber],
  ['Limber, 1 worker, collisions checked', await timed(build({ workers: 1 }), 3)],
  ['Limber, 2 workers, collisions allowed', await timed(build({ allowCollisions: true }), 3)],
  ['plain baseline', baseline],
];
if (peer) {
  contenders.push(['peer', await timed(() => JSON.parse(execFileSync(peer, peerArguments, { encoding: 'utf8' })), 3)]);
}
printTable(
  ['20 million evaluations', 'seconds', 'million/s', '× baseline', "× first row's time", 'cells', 'mean performance'],
  contenders.map(([name, { seconds, result }]) => [
    name,
    seconds.toFixed(2),
    (EVALUATIONS / 1e6 / seconds).toFixed(1),
    (baseline.seconds / seconds).toFixed(1),
    (seconds / limber.seconds).toFixed(1),
    result.cells,
    result.meanPerformance.toFixed(5),
  ]),
);
console.log(`Peak memory of the process after the first row's build: ${peakMegabytes} MB\n`);

const jobs: Record<string, BuildOptions> = {
  default: {},
  'beside a wall': {
    geometry: { ...uniformGeometry(), keepOuts: [{ x: { min: 0.2, max: 0.3 }, y: { min: -1, max: 1 } }] },
  },
  '16 joints': { geometry: uniformGeometry(16) },
  '600 × 600': { gridSize: 600 },
};
const folder = mkdtempSync(join(tmpdir(), 'limber-bench-'));
try {
  const library = new ArchiveLibrary(folder);
  const file = join(folder, 'map.csv');
  const rows: (string | number)[][] = [];
  for (const [name, options] of Object.entries(jobs)) {
    const built = await timed(() => library.built({ workers: 2, ...options }));
    const { archive } = built.result;
    const steps = [
      built,
      await timed(() => library.built(options), 3),
      await timed(() => writeArchive(file, archive)),
      await timed(() => readArchive(file, { geometry: options.geometry })),
    ];
    rows.push([name, archive.x.length, ...steps.map(({ seconds }) => Math.round(1000 * seconds))]);
  }
  printTable(
    ['archive', 'elites', 'build and cache, ms', 'load from cache, ms', 'write CSV, ms', 'read CSV, ms'],
    rows,
  );
} finally {
  rmSync(folder, { recursive: true });
}
