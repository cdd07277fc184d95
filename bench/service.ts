// What the service adds to a trial, and how soon a stop is on the wire. The client is another process.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile } from 'd3-array';
import type { Job } from '../src/api/jobs.ts';
import { type Host, millisecondsOf, startHost } from './support/service-client.ts';

const ROUNDS = 100;
const TRIALS_A_ROUND = 25;
const STOPS = 300;
const controller = Array(8).fill(0.55);

async function trialRates(): Promise<void> {
  const limber = await startHost('sim');
  const bare = await startHost('bare', JSON.stringify(await limber.call('POST', '/api/trials', { controller })));
  const cases: Record<string, () => Promise<unknown>> = {
    'bare Fastify route, the same two commits': () => bare.call('POST', '/api/trials', { controller }),
    'Limber, `{controller}`': () => limber.call('POST', '/api/trials', { controller }),
    'Limber, `{target}`': () => limber.call('POST', '/api/trials', { target: { x: 0.1, y: 0.5 } }),
    'Limber, with an `Idempotency-Key`': () =>
      limber.call('POST', '/api/trials', { controller }, { 'idempotency-key': randomUUID() }),
  };
  const times = Object.values(cases).map((): number[] => []);
  // Taking turns spreads the machine's moods over all cases.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, trial] of Object.values(cases).entries()) {
      const all = async (): Promise<void> => {
        for (let count = 0; count < TRIALS_A_ROUND; count++) await trial();
      };
      times[index].push(await millisecondsOf(all));
    }
  }
  const rates = times.map((rounds) => (1000 * TRIALS_A_ROUND) / (median(rounds) as number));
  console.log('| trials on `sim` | a second | of the bare rate |\n|---|---|---|');
  for (const [index, name] of Object.keys(cases).entries())
    console.log(`| ${name} | ${rates[index].toFixed(0)} | ${(rates[index] / rates[0]).toFixed(2)} |`);
  await Promise.all([limber.close(), bare.close()]);
}

/** Milliseconds from sending each request to its STOP on the wire, in the middle of a move. */
async function stopDelays(host: Host): Promise<number[]> {
  const delays: number[] = [];
  for (let count = 0; count < STOPS; count++) {
    const moving = host.next('MOVE');
    const trial = host
      .call('POST', '/api/trials', { controller: Array(8).fill(count % 2 ? 0.6 : 0.4) })
      .catch(() => {});
    await moving;
    await sleep(5 + (count % 20));
    const onWire = host.next('STOP');
    const sent = Number(process.hrtime.bigint()) / 1e6;
    await host.call('POST', '/api/rig/stop');
    delays.push((await onWire) - sent);
    await trial;
    await host.call('POST', '/api/rig/reset');
    await host.call('POST', '/api/rig/enable');
  }
  return delays;
}

async function stops(): Promise<void> {
  const host = await startHost('mock-serial');
  const idle = await stopDelays(host);
  // One job after another, so that their starts and ends are met too.
  let measuring = true;
  const building = (async () => {
    for (let seed = 1; measuring; seed++)
      await host.call<Job>('POST', '/api/archives?wait=true', { seed, gridSize: 600 });
  })();
  const busy = await stopDelays(host);
  measuring = false;
  await building;
  console.log('\n| stop on `mock-serial`, request to wire | median | 99th percentile | worst |\n|---|---|---|---|');
  for (const [name, delays] of Object.entries({ 'nothing else to do': idle, 'building 600 × 600 archives': busy }))
    console.log(
      `| ${name} | ${[0.5, 0.99, 1].map((share) => `${quantile(delays, share)?.toFixed(1)} ms`).join(' | ')} |`,
    );
  await host.close();
}

await trialRates();
await stops();
