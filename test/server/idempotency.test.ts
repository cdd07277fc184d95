import { expect, test } from 'vitest';
import { bent, commandsTo, problem, quickSerial, serve, slowSerial, TARGET } from '../support/service.ts';

const key = { 'idempotency-key': 'once' };
const trial = { controller: bent(), target: TARGET };
const moves = (commands) => commands.filter((verb) => verb === 'MOVE').length;

test('retries while the first is in flight, afterwards and after a restart get its answer and move nothing', async () => {
  const api = await serve({ rigs: [quickSerial({ speed: 100 })] });
  const answers = await Promise.all([1, 2, 3].map(() => api.post('/api/trials', trial, key)));
  const commands = commandsTo(api);
  answers.push(await api.post('/api/trials', JSON.stringify({ target: TARGET, controller: bent() }, null, 2), key));
  expect(moves(commands)).toBe(0);
  await api.close();
  const restarted = await serve({ dataDir: api.dataDir });
  answers.push(await restarted.post('/api/trials', trial, key));

  for (const { status, body } of answers) expect({ status, body }).toEqual({ status: 201, body: answers[0].body });
  expect(answers.filter(({ headers }) => headers['idempotent-replayed'])).toHaveLength(4);
  expect((await restarted.get('/api/trials')).body.items).toHaveLength(1);
});

test('a key that is used for another request is an error, in flight too', async () => {
  const api = await serve({ rigs: [slowSerial()] });
  const first = api.post('/api/trials', trial, key);
  await api.reaches('moving');
  const misuses = () => [
    api.post('/api/trials', { controller: bent(0.4) }, key),
    api.post('/api/rig/reset', undefined, key),
  ];
  for (const answer of await Promise.all(misuses()))
    expect(answer).toMatchObject(problem(400, 'bad-input', /another request/));
  await api.post('/api/rig/stop');
  await first;
  for (const answer of await Promise.all(misuses()))
    expect(answer).toMatchObject(problem(400, 'bad-input', /another request/));
});

test('a trial that a stop cut short is not made again', async () => {
  const api = await serve({ rigs: [slowSerial()] });
  const first = api.post('/api/trials', trial, key);
  await api.reaches('moving');
  for (const verb of ['stop', 'reset', 'enable']) await api.post(`/api/rig/${verb}`);
  expect(await first).toMatchObject(problem(409, 'stopped'));
  expect(await api.post('/api/trials', trial, key)).toMatchObject(problem(409, 'stopped'));
  expect((await api.rig()).state).toBe('ready');
});

test('a request that was refused before anything moved leaves its key free', async () => {
  const api = await serve();
  await api.post('/api/rig/stop');
  const enable = () => api.post('/api/rig/enable', undefined, { 'idempotency-key': 'enable' });
  expect((await api.post('/api/trials', trial, key)).status).toBe(409);
  expect((await enable()).status).toBe(409);
  await api.post('/api/rig/reset');
  expect((await enable()).status).toBe(200);
  expect((await api.post('/api/trials', trial, key)).status).toBe(201);
});

test('a late retry of a reset does not clear a newer stop', async () => {
  const api = await serve();
  for (let round = 0; round < 2; round++) {
    await api.post('/api/rig/stop');
    await api.post('/api/rig/reset', undefined, key);
  }
  expect((await api.rig()).state).toBe('stopped');
});

test('a run is started once, and each of its steps is made once', async () => {
  const api = await serve();
  const start = () => api.post('/api/runs', { target: TARGET, mode: 'step', tolerance: 1e-9 }, key);
  const { id } = (await start()).body;
  expect((await start()).body.id).toBe(id);
  const step = async (name) =>
    (await api.post(`/api/runs/${id}/trials`, undefined, { 'idempotency-key': name })).body.number;
  expect([await step('a'), await step('a'), await step('b'), await step('a')]).toEqual([1, 1, 2, 1]);
});
