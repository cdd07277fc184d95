// The service's memory and the speed of its listings as one process stores more and more trials, all made over REST.
import { median } from 'd3-array';
import type { Page } from '../src/api/http.ts';
import type { Run } from '../src/api/runs.ts';
import { millisecondsOf, startHost } from './support/service-client.ts';

const CHECKPOINTS = [10_000, 50_000, 100_000];
const TRIALS_A_RUN = 10;
const LISTINGS = 200;

const host = await startHost('sim');
const controller = Array(8).fill(0.55);
const options = { strategy: 'external', target: { x: 0, y: 0.62 }, maxTrials: TRIALS_A_RUN };

/** One run, and as many manual trials. */
async function storeMore(): Promise<void> {
  const { id } = await host.call<Run>('POST', '/api/runs', options);
  for (const path of [`/api/runs/${id}/trials`, '/api/trials'])
    for (let count = 0; count < TRIALS_A_RUN; count++) await host.call('POST', path, { controller });
}

async function listing(path: string): Promise<string> {
  const times: number[] = [];
  for (let count = 0; count < LISTINGS; count++)
    times.push(await millisecondsOf(() => host.call<Page<unknown>>('GET', path)));
  return `${median(times)?.toFixed(2)} ms`;
}

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

console.log('| trials stored | heap | resident | newest 50 runs | oldest 50 runs | newest 50 trials |');
console.log('|---|---|---|---|---|---|');
let stored = 0;
for (const checkpoint of CHECKPOINTS) {
  for (; stored < checkpoint; stored += 2 * TRIALS_A_RUN) await storeMore();
  const listings = [await listing('/api/runs'), await listing('/api/runs?cursor=51'), await listing('/api/trials')];
  const { heapUsed, rss } = await host.memory();
  console.log(`| ${[stored.toLocaleString('en'), megabytes(heapUsed), megabytes(rss), ...listings].join(' | ')} |`);
}
await host.close();
