import { expect, test } from 'vitest';
import { MAX_EVENT_CLIENTS } from '../../src/server/routes/events.ts';
import { bent, listenTo, problem, quickSerial, serve, slowSerial, TARGET } from '../support/service.ts';
import { until } from '../support/until.ts';

test('a client hears the state at once, the pose during a move, a heartbeat, and packets if it asks', async () => {
  const api = await serve({ rigs: [slowSerial()] });
  const [plain, tracing] = await Promise.all([listenTo(api), listenTo(api, { query: '?packets=true' })]);
  const trial = api.post('/api/trials', { controller: bent(0.65) });
  await until(() => expect(new Set(plain.named('pose').map(({ tip }) => tip.x)).size).toBeGreaterThan(4));
  await api.post('/api/rig/stop');
  await trial;
  await until(() => expect(plain.named('rig').at(-1)).toMatchObject({ state: 'stopped', owner: null }));
  await until(() => expect(plain.named('heartbeat')).not.toEqual([]));
  expect(plain.events[0]).toMatchObject({ name: 'rig', data: { state: 'ready' } });
  expect(plain.named('rig').map(({ state }) => state)).toContain('moving');
  expect(plain.named('packet')).toEqual([]);
  expect(tracing.named('packet')).toContainEqual(expect.objectContaining({ frame: expect.stringContaining('STOP') }));
});

test('a client that reconnects hears each trial that it missed, once; after a restart it is told to fetch afresh', async () => {
  const api = await serve({ rigs: [quickSerial()] });
  const first = await listenTo(api);
  await api.put('/api/damage', { damage: 3 });
  await until(() => expect(first.named('rig').at(-1)?.damage).toBe('stuck:2:45'));
  first.close();
  const headers = { 'last-event-id': first.events.findLast(({ id }) => id).id };
  const label = 'two\n\nevent: lines';
  const run = (await api.post('/api/runs?wait=true', { target: TARGET, label })).body;

  const second = await listenTo(api, { headers });
  await until(() => expect(second.named('run').at(-1)).toMatchObject({ id: run.id, status: 'recovered', label }));
  expect(second.named('trial')).toEqual(run.trials.map((trial) => ({ ...trial, run: run.id })));
  expect(second.named('resync')).toEqual([]);

  const third = await listenTo(await serve(), { headers });
  await until(() => expect(third.events.slice(0, 2).map(({ name }) => name)).toEqual(['resync', 'rig']));
});

test('a client that stops reading costs no memory, holds up nobody, and is told what it lost', async () => {
  const api = await serve();
  const [slow, quick] = await Promise.all([listenTo(api), listenTo(api)]);
  slow.response.pause();
  const batches = 40;
  for (let batch = 1; batch <= batches; batch++) {
    for (let count = 0; count < 500; count++) api.service.events.publish('trial', { missing: 'x'.repeat(2000) });
    await until(() => expect(quick.named('trial')).toHaveLength(500 * batch));
  }
  slow.response.resume();
  await until(() => expect(slow.named('resync')).toHaveLength(1));
  // What it still gets of these 40 MB is what the two ends of its socket held.
  expect(slow.named('trial').length).toBeLessThan((500 * batches) / 2);
});

test('past the limit of clients one more is refused, and gets in once another has left', async () => {
  const api = await serve();
  const clients = await Promise.all(Array.from({ length: MAX_EVENT_CLIENTS }, () => listenTo(api)));
  expect(await api.get('/api/events')).toMatchObject(problem(409, 'busy', /limit/));
  expect((await api.post('/api/rig/stop')).status).toBe(200);
  clients[0].close();
  await until(async () => expect((await listenTo(api)).response.statusCode).toBe(200));
});
