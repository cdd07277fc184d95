import { request } from 'node:http';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { describeRig } from '../../hal/rig-file.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { ArchiveLibrary } from '../../src/archive/library.ts';
import { writeArchive } from '../../src/archive/write.ts';
import { startServer } from '../../src/server/server.ts';
import { scratch, startLimber } from './cli.ts';
import { QUICK } from './rigs.ts';
import { until } from './until.ts';

export const TARGET = { x: 0, y: 0.62 };
/** A controller that bends every joint alike. */
export const bent = (gene = 0.55) => Array(8).fill(gene);
/** A run that goes on until somebody ends it. */
export const ENDLESS = { target: TARGET, strategy: 'random', tolerance: 1e-9, maxTrials: 1000 };

/** A built-in rig with some keys changed. Like the original, it starts enabled. */
export const builtIn = (name, changes = {}) => ({
  ...describeRig({ ...BUILT_IN_RIGS[name], name, ...changes }),
  builtIn: true,
});
export const quickSerial = (changes = {}) => builtIn('mock-serial', { ...QUICK, ...changes });
/** Its moves take so long that a test always catches them under way. */
export const slowSerial = () => quickSerial({ speed: 1 });

let small = null;
function smallArchive() {
  small ??= buildArchive({ evaluations: 100_000, gridSize: 40, workers: 1 });
  return small;
}

export async function smallArchiveFile() {
  const path = join(scratch(), 'small.csv');
  await writeArchive(path, await smallArchive());
  return path;
}

/** `get`, `post`, `put` and `delete` resolve to `{ status, headers, text, body }`. A string is sent as it is. */
export function clientOf(url, common = {}) {
  const call = (method, path, body, headers = {}, signal = undefined) =>
    new Promise((resolve, reject) => {
      const text = typeof body === 'string' ? body : JSON.stringify(body);
      const described =
        text === undefined ? {} : { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) };
      const options = { method, path, signal, agent: false, headers: { ...described, ...common, ...headers } };
      const sent = request(url, options, (response) =>
        response.toArray().then((chunks) => {
          const { statusCode: status, headers } = response;
          const text = Buffer.concat(chunks).toString();
          resolve({ status, headers, text, body: /json/.test(headers['content-type']) ? JSON.parse(text) : undefined });
        }, reject),
      );
      sent.on('error', reject).end(text);
    });
  const methods = ['get', 'post', 'put', 'delete'].map((name) => [name, call.bind(null, name.toUpperCase())]);
  const rig = async () => (await call('GET', '/api/rig')).body;
  const reaches = (state) => until(async () => expect((await rig()).state).toBe(state));
  return { url, call, rig, reaches, ...Object.fromEntries(methods) };
}

/** The service in this process, on a free port, with a small default archive. `logs` gathers its log. */
export async function serve({ rigs = [builtIn('sim')], dataDir = scratch(), buildsArchive = false, ...options } = {}) {
  const archive = buildsArchive ? undefined : await new ArchiveLibrary(dataDir).add(await smallArchive());
  const logs = [];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(JSON.parse(line)) });
  const choices = rigs.map((file) => ({ file, archive }));
  const server = await startServer({ dataDir, rigs: choices, log, host: '127.0.0.1', port: 0, ...options });
  onTestFinished(server.close);
  return { ...server, ...clientOf(server.url), dataDir, archive, logs };
}

/** `limber serve` as a process of its own, once it listens. `start` may wrap how it is started. */
export async function spawnService(args, start = startLimber) {
  const process = start(['serve', '--port', 0, ...args]);
  onTestFinished(() => process.child.kill('SIGKILL'));
  const url = await new Promise((resolve, reject) => {
    process.child.stdout.on('data', () => {
      const found = /http:\/\/[\d.]+:\d+/.exec(process.output.stdout);
      if (found) resolve(found[0]);
    });
    process.ended.then(({ stderr }) => reject(new Error(`limber serve ended: ${stderr}`)));
  });
  return { ...process, ...clientOf(url) };
}

/** Listens to /api/events. `events` grows by `{ id, name, data }`. */
export function listenTo({ url }, { query = '', headers = {} } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(`${url}/api/events${query}`, { headers, agent: false }, (response) => {
      const events = [];
      let unread = '';
      response.setEncoding('utf8').on('error', () => {});
      response.on('data', (text) => {
        const blocks = (unread + text).split('\n\n');
        unread = blocks.pop();
        for (const block of blocks) {
          const field = (name) => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1];
          events.push({ id: field('id'), name: field('event'), data: JSON.parse(field('data')) });
        }
      });
      const named = (name) => events.filter((event) => event.name === name).map(({ data }) => data);
      resolve({ response, events, named, close: () => sent.destroy() });
    });
    onTestFinished(() => void sent.destroy());
    sent.on('error', reject).end();
  });
}

/** Gathers the commands that reach a virtual line board, as its verbs, such as MOVE. */
export function commandsTo({ service }) {
  const verbs = [];
  service.station.bench.wires.servos.glitches.filter = (frame, direction) => {
    const verb = direction === 'to-device' && /[A-Z]+/.exec(frame)?.[0];
    if (verb && verb !== 'PING') verbs.push(verb);
    return true;
  };
  return verbs;
}

export const problem = (status, code, detail = /./) => ({
  status,
  headers: { 'content-type': expect.stringContaining('application/problem+json') },
  body: { status, code, detail: expect.stringMatching(detail) },
});
