import { describe, expect, test } from 'vitest';
import { runSchema } from '../../src/api/runs.ts';
import { limber, limberJson } from '../support/cli.ts';
import {
  bent,
  builtIn,
  commandsTo,
  ENDLESS,
  listenTo,
  problem,
  quickSerial,
  serve,
  slowSerial,
  TARGET,
} from '../support/service.ts';
import { until } from '../support/until.ts';

const STEPPED = { target: TARGET, mode: 'step', strategy: 'mboa', tolerance: 1e-6, maxTrials: 5 };

async function begin(api, options) {
  const { status, body } = await api.post('/api/runs', options);
  expect(status).toBe(201);
  const path = `/api/runs/${body.id}`;
  return {
    id: body.id,
    path,
    get: async () => (await api.get(path)).body,
    do: (verb, body) => api.post(`${path}/${verb}`, body),
  };
}
const controllersOf = ({ trials }) => trials.map(({ controller }) => controller);

test('a run recovers, is stored as the CLI shows it, and passes on what it learned', async () => {
  const api = await serve();
  await api.put('/api/damage', { damage: 3 });
  const { body: run, headers } = await api.post('/api/runs?wait=true', { target: TARGET });
  expect(runSchema.parse(run)).toMatchObject({ status: 'recovered', damage: 'stuck:2:45', archive: api.archive });
  expect((await api.get(headers.location)).body).toEqual(run);
  expect(await limberJson('runs', 'show', run.id, '--data-dir', api.dataDir)).toEqual(run);
  expect(api.logs).toContainEqual(expect.objectContaining({ run: run.id, trial: run.trials[0].id }));

  const next = (await api.post('/api/runs?wait=true', { target: { x: 0.2, y: 0.5 }, continueFrom: run.id })).body;
  expect(next).toMatchObject({ status: 'recovered', inherited: run.trials.length });
  expect((await limberJson('runs', 'replay', next.id, '--data-dir', api.dataDir)).repeats).toBe(true);
});

test.each([
  [{ target: { x: 0, y: 62 } }, problem(400, 'bad-input', /metres/)],
  [{ target: TARGET, maxtrials: 3 }, problem(400, 'bad-input', /maxtrials/)],
  [{ target: TARGET, archive: './map.csv' }, problem(400, 'bad-input', /archive/)],
  [{ target: TARGET, archive: '0'.repeat(24) }, problem(404, 'not-found', /archive/)],
  [{ target: TARGET, continueFrom: 'run-0' }, problem(404, 'not-found', /run-0/)],
])('%j starts nothing and leaves the arm free', async (body, expected) => {
  const api = await serve();
  expect(await api.post('/api/runs', body)).toMatchObject(expected);
  expect((await api.get('/api/runs')).body.items).toEqual([]);
  expect((await api.rig()).owner).toBeNull();
});

test("another arm's archive is refused", async () => {
  const api = await serve({ rigs: [builtIn('sim', { geometry: { links: Array(8).fill(0.1) } })] });
  const answer = await api.post('/api/runs', { target: TARGET, archive: api.archive });
  expect(answer).toMatchObject(problem(400, 'bad-input', /links of 0.0775/));
});

test('a stepped run has the arm between its trials, and lets damage in', async () => {
  const api = await serve();
  const run = await begin(api, { ...STEPPED, maxTrials: 2 });
  expect(await api.rig()).toMatchObject({ run: run.id });
  expect(await api.post('/api/trials', { controller: bent() })).toMatchObject(problem(409, 'busy', run.id));
  expect(await run.do('trials', { controller: bent() })).toMatchObject(problem(400, 'bad-input', /external/));
  expect((await run.do('trials')).body).toMatchObject({ number: 1, damage: 'none', runStatus: 'running' });
  await api.put('/api/damage', { damage: 3 });
  await run.do('pause');
  expect(await run.do('trials')).toMatchObject(problem(409, 'wrong-state', /paused/));
  await run.do('resume');
  expect((await run.do('trials')).body).toMatchObject({ number: 2, damage: 'stuck:2:45', runStatus: 'exhausted' });
  expect(await run.do('trials')).toMatchObject(problem(409, 'wrong-state', /exhausted/));
  expect((await api.rig()).owner).toBeNull();
});

test('an external run survives a bad controller and a refusal, which costs no trial', async () => {
  const api = await serve({ rigs: [quickSerial()] });
  const run = await begin(api, { target: TARGET, strategy: 'external' });
  expect(await run.do('trials')).toMatchObject(problem(400, 'bad-input'));
  expect(await run.do('trials', { controller: [0.5] })).toMatchObject(problem(400, 'bad-input', /8 joints/));
  expect(await run.do('trials', { controller: bent(1) })).toMatchObject(problem(422, 'refused'));
  expect((await run.do('trials', { controller: bent(0.5) })).body).toMatchObject({ number: 1, runStatus: 'recovered' });
  expect((await run.get()).refusals).toHaveLength(1);
});

test('nothing moves once a pause is answered; the run can then be stepped, resumed and cancelled', async () => {
  const api = await serve({ rigs: [quickSerial()] });
  const commands = commandsTo(api);
  const run = await begin(api, ENDLESS);
  await until(() => expect(commands).toContain('MOVE'));
  const paused = (await run.do('pause')).body;
  const sent = commands.length;
  expect(paused.status).toBe('paused');
  expect(paused.trials.at(-1).unfinished).toBeUndefined();
  expect((await api.get(`${run.path}?wait=true`)).body).toEqual(paused);
  expect(commands).toHaveLength(sent);

  expect((await run.do('trials')).body).toMatchObject({ number: paused.trials.length + 1, runStatus: 'paused' });
  expect((await run.do('resume')).body.status).toBe('running');
  await until(async () => expect((await run.get()).trials.length).toBeGreaterThan(paused.trials.length + 2));
  expect((await run.do('cancel')).body.status).toBe('cancelled');
  expect(await run.do('resume')).toMatchObject(problem(409, 'wrong-state', /cancelled/));
});

test('a cancel cuts a move short and leaves the rig ready', async () => {
  const api = await serve({ rigs: [slowSerial()] });
  const run = await begin(api, ENDLESS);
  await api.reaches('moving');
  expect((await run.do('cancel')).body).toMatchObject({ status: 'cancelled', trials: [{ unfinished: true }] });
  expect(await api.rig()).toMatchObject({ state: 'ready', owner: null });
});

test('a client that hangs up while it waits does the run no harm', async () => {
  const api = await serve({ rigs: [quickSerial()] });
  const hangUp = new AbortController();
  const options = { ...ENDLESS, maxTrials: 8 };
  const key = { 'idempotency-key': 'patient' };
  const waiting = api.post('/api/runs?wait=true', options, key, hangUp.signal);
  await until(() => expect(api.service.station.status().run).not.toBeNull());
  hangUp.abort();
  await expect(waiting).rejects.toThrow();
  expect((await api.post('/api/runs?wait=true', options, key)).body).toMatchObject({
    status: 'exhausted',
    trials: { length: 8 },
  });
  expect((await api.get('/api/runs')).body.items).toHaveLength(1);
});

describe.each([
  ['a stop', (api) => api.post('/api/rig/stop'), 'interrupted'],
  ['disabling', (api) => api.post('/api/rig/disable'), 'interrupted'],
  ['a reboot of the board', (api) => api.service.station.bench.wires.servos.reboot(), 'faulted'],
])('%s', (_, happen, status) => {
  test.each(['waiting', 'paused', 'moving'])(
    `leaves a %s run ${status}, and a reset does not resume it`,
    async (state) => {
      const api = await serve({ rigs: [slowSerial()] });
      const run = await begin(api, state === 'moving' ? ENDLESS : STEPPED);
      if (state === 'paused') await run.do('pause');
      if (state === 'moving') await api.reaches('moving');
      await happen(api);
      await until(async () => expect((await api.rig()).owner).toBeNull());
      expect((await run.do('resume')).status).toBeGreaterThanOrEqual(409);
      await api.post('/api/rig/reset');
      expect((await api.post('/api/rig/enable')).body).toMatchObject({ state: 'ready', owner: null });
      expect((await run.get()).status).toBe(status);
      expect((await run.do('resume')).body.status).toBe('running');
    },
  );
});

describe('after a restart', () => {
  async function interruptedRun() {
    const first = await serve();
    await first.put('/api/damage', { damage: 8 });
    const whole = (await first.post('/api/runs?wait=true', { ...STEPPED, mode: 'auto' })).body;
    const run = await begin(first, STEPPED);
    await run.do('trials');
    await run.do('trials');
    await first.close();
    const api = await serve({ dataDir: first.dataDir, rigs: [builtIn('sim'), quickSerial()] });
    return { api, path: run.path, whole };
  }

  test('a run goes on only when asked, with the damage that it had, and chooses what it would have chosen', async () => {
    const { api, path, whole } = await interruptedRun();
    expect((await api.get(path)).body.status).toBe('interrupted');
    expect(await api.post(`${path}/trials`)).toMatchObject(problem(409, 'wrong-state', /Resume/));
    expect((await api.rig()).damage).toBe('none');
    const { named } = await listenTo(api);
    await api.post(`${path}/resume`);
    await until(() => expect(named('rig').at(-1).damage).toBe(whole.damage));
    for (let left = 3; left > 0; left--) await api.post(`${path}/trials`);
    expect(controllersOf((await api.get(path)).body)).toEqual(controllersOf(whole));
  });

  test('it does not go on with other damage or on another rig, unless told which damage', async () => {
    const { api, path, whole } = await interruptedRun();
    await api.put('/api/rig', { name: 'mock-serial' });
    expect(await api.post(`${path}/resume`)).toMatchObject(problem(409, 'wrong-state', /rig sim/));
    await api.put('/api/rig', { name: 'sim' });
    await api.put('/api/damage', { damage: 0 });
    expect(await api.post(`${path}/resume`)).toMatchObject(problem(409, 'wrong-state', whole.damage));
    expect(await api.rig()).toMatchObject({ damage: 'stuck:5:45', owner: null });
    await api.post(`${path}/resume`, { damage: 'none' });
    expect((await api.post(`${path}/trials`)).body.damage).toBe('none');
  });

  test('it can be given up', async () => {
    const { api, path } = await interruptedRun();
    expect((await api.post(`${path}/cancel`)).body.status).toBe('cancelled');
    expect(await api.post(`${path}/cancel`)).toMatchObject(problem(409, 'wrong-state'));
  });
});

test("a CLI and a second service on the same store leave the service's run alone", async () => {
  const api = await serve();
  const run = await begin(api, STEPPED);
  const { status, stderr } = await limber('adapt', '--resume', run.id, '--data-dir', api.dataDir);
  expect({ status, stderr }).toMatchObject({ status: 2, stderr: expect.stringContaining('still there') });
  const other = await serve({ dataDir: api.dataDir });
  for (const verb of ['trials', 'pause', 'resume', 'cancel'])
    expect(await other.post(`${run.path}/${verb}`)).toMatchObject(problem(409, 'busy'));
  expect((await run.do('trials')).status).toBe(201);
});

test('history comes in pages, and a label stays text in a download', async () => {
  const api = await serve();
  const label = '=1+1"\r\nSet-Cookie: a=b';
  const ids = [];
  for (let count = 0; count < 3; count++)
    ids.unshift((await api.post('/api/runs?wait', { target: TARGET, label })).body.id);
  const first = (await api.get('/api/runs?limit=2')).body;
  const second = (await api.get(`/api/runs?limit=2&cursor=${first.next}`)).body;
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeNull();
  expect(await api.get('/api/runs?limit=201')).toMatchObject(problem(400, 'bad-input', /200/));

  const { headers, text } = await api.get(`/api/runs/${ids[0]}/export`);
  expect(headers['content-disposition']).toBe(`attachment; filename="${ids[0]}.csv"`);
  expect(text).toContain(`"'=1+1`);
  expect((await api.get(`/api/runs/${ids[0]}/export?format=json`)).body.label).toBe(label);
  expect(await api.get('/api/runs/a%0D%0Ab/export')).toMatchObject(problem(404, 'not-found'));
});
