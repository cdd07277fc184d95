import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Random } from '../../base/random.ts';
import { Store } from '../../src/runs/store.ts';
import { scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { bent, ENDLESS, problem, smallArchiveFile, spawnService, TARGET } from '../support/service.ts';
import { until } from '../support/until.ts';

const KILLS = 50;
const EXTERNAL = { ...ENDLESS, strategy: 'external', maxTrials: 3 };

function expectKept(dataDir, acknowledged) {
  const store = new Store(dataDir);
  try {
    expect(store.database.get('PRAGMA integrity_check').integrity_check).toBe('ok');
    for (const { runStatus, ...trial } of acknowledged) expect(store.runs.getTrial(trial.id)).toEqual(trial);
    return {
      trials: store.database.all('SELECT body FROM trials').map(({ body }) => JSON.parse(body)),
      runs: store.runs.list({ limit: 1e6 }).items,
    };
  } finally {
    store.close();
  }
}

test(`${KILLS} kills at random moments under load lose no acknowledged trial, and repeat no retried one`, async () => {
  const dataDir = scratch();
  const args = ['--data-dir', dataDir, '--rig', 'sim', '--archive', await smallArchiveFile(), '--log-level', 'error'];
  const acknowledged = [];
  let asked = 0;

  /** Two of these share the store, so each is also killed in the middle of the other's work. */
  async function liveAndDie(seed) {
    const random = new Random(seed);
    let unanswered = [];
    for (let life = 0; life < KILLS / 2; life++) {
      const api = await spawnService(args);
      // No two requests have the same controller, so a trial that is made twice shows in the store.
      const ask = async (path, number = ++asked) => {
        unanswered.push([path, number]);
        const answer = await api.post(path, { controller: bent(0.1 + number / 1e6) }, { 'idempotency-key': number });
        unanswered = unanswered.filter((request) => request[1] !== number);
        expect([200, 201, 409]).toContain(answer.status);
        if (answer.body.position) acknowledged.push(answer.body);
        return answer.body;
      };
      for (const request of unanswered.splice(0)) await ask(...request);

      const manual = () => ask('/api/trials');
      const stepped = async () => {
        const { id } = (await api.post('/api/runs', EXTERNAL)).body;
        for (let open = Boolean(id); open; ) open = (await ask(`/api/runs/${id}/trials`)).runStatus === 'running';
      };
      await stepped();
      const repeat = async (work) => {
        for (;;) await work();
      };
      const load = Promise.allSettled([manual, manual, stepped].map(repeat));
      await sleep(random.below(100));
      api.child.kill('SIGKILL');
      for (const { reason } of await load) expect(reason.code).toMatch(/^E(CONN|PIPE)/);
      expect((await api.ended).stderr).toBe('');
    }
  }
  await Promise.all([1, 2].map(liveAndDie));

  const { trials, runs } = expectKept(dataDir, acknowledged);
  expect(acknowledged.length).toBeGreaterThanOrEqual(3 * KILLS);
  expect(new Set(trials.map(({ controller }) => controller[0])).size).toBe(trials.length);
  expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(['exhausted', 'interrupted']));
}, 600_000);

test('after a kill in mid-move, retries get the trial and the run that were begun, and nothing moves', async () => {
  const args = ['--data-dir', scratch(), '--rig', 'mock-serial', '--archive', await smallArchiveFile(), '--trace'];
  const requests = [
    (api) => api.post('/api/runs?wait=true', ENDLESS, { 'idempotency-key': 'run' }),
    (api) => api.post('/api/trials', { controller: bent(0.62), target: TARGET }, { 'idempotency-key': 'trial' }),
  ];
  for (const request of requests) {
    const api = await spawnService(args);
    const answer = request(api).catch(() => {});
    await until(() => expect(api.output.stderr).toContain(' MOVE '));
    api.child.kill('SIGKILL');
    await Promise.all([answer, api.ended]);
  }
  const api = await spawnService(args);
  const [run, trial] = await Promise.all(requests.map((request) => request(api)));
  expect(run.body.status).toBe('interrupted');
  expect((await api.get('/api/trials')).body.items).toEqual([trial.body]);
  api.child.kill('SIGTERM');
  expect((await api.ended).stderr).not.toContain(' MOVE ');
});

test.skipIf(lacks('prlimit'))(
  'a full disk interrupts the run and moves nothing more, and with room it resumes',
  async () => {
    const dataDir = scratch();
    const api = await spawnService(['--data-dir', dataDir, '--archive', await smallArchiveFile()]);
    const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(api.child.pid), `--fsize=${bytes}:`]);
    const { id } = (await api.post('/api/runs', { ...ENDLESS, mode: 'step' })).body;
    const step = () => api.post(`/api/runs/${id}/trials`);
    limitFiles(400_000);
    const acknowledged = [];
    let answer = await step();
    for (; answer.status === 201; answer = await step()) acknowledged.push(answer.body);

    expect(answer).toMatchObject(problem(503, 'store-failed'));
    expect(acknowledged.length).toBeGreaterThan(2);
    expect((await api.get(`/api/runs/${id}`)).body.status).toBe('interrupted');
    limitFiles(0);
    const { pose } = await api.rig();
    expect(await api.post('/api/trials', { controller: bent() })).toMatchObject(problem(503, 'store-failed'));
    expect(await api.rig()).toMatchObject({ pose, owner: null });
    expect((await api.post('/api/rig/disable', undefined, { 'idempotency-key': 'off' })).status).toBe(200);
    for (const verb of ['stop', 'reset', 'enable']) expect((await api.post(`/api/rig/${verb}`)).status).toBe(200);
    expectKept(dataDir, acknowledged);

    limitFiles('unlimited');
    expect((await api.post(`/api/runs/${id}/resume`)).body.status).toBe('running');
    expect((await step()).status).toBe(201);
  },
);
