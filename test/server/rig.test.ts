import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { describeRig } from '../../hal/rig-file.ts';
import { listenForPositions } from '../../src/server/positions.ts';
import { scratch } from '../support/cli.ts';
import { enabledRig, QUICK } from '../support/rigs.ts';
import {
  bent,
  builtIn,
  clientOf,
  commandsTo,
  ENDLESS,
  problem,
  quickSerial,
  serve,
  slowSerial,
  TARGET,
} from '../support/service.ts';
import { until } from '../support/until.ts';

const fromFile = (changes) => describeRig({ ...BUILT_IN_RIGS['mock-serial'], ...QUICK, name: 'bench', ...changes });
const unplugged = () =>
  fromFile({
    servos: { driver: 'line', port: join(scratch(), 'no-port') },
    tracker: { driver: 'push' },
    virtual: undefined,
  });

describe('damage', () => {
  test('a locked servo makes the same trial miss, and releasing it brings the tip back', async () => {
    const api = await serve();
    const reach = async () => (await api.post('/api/trials', { target: TARGET })).body;
    expect((await reach()).distance).toBeLessThan(0.03);
    expect((await api.put('/api/servos/2/lock', { degrees: 45 })).body.damage).toBe('stuck:2:45');
    const miss = await reach();
    expect(miss).toMatchObject({ damage: 'stuck:2:45', rig: 'sim', archive: api.archive });
    expect(miss.distance).toBeGreaterThan(0.3);
    expect((await api.get(`/api/trials/${miss.id}`)).body).toEqual(miss);
    await api.delete('/api/servos/2/lock');
    expect((await reach()).distance).toBeLessThan(0.03);
  });

  test('a lock with no body holds the servo where it is; damage takes a number or a text', async () => {
    const api = await serve();
    await api.post('/api/trials', { controller: bent(0.6) });
    expect((await api.put('/api/servos/1/lock')).body.damage).toBe('stuck:1:18');
    expect((await api.put('/api/damage', { damage: 3 })).body.damage).toBe('stuck:2:45');
    expect((await api.put('/api/damage', { damage: 'offset:1:60' })).body.warnings).toHaveLength(1);
    expect(await api.put('/api/damage', { damage: 'bent:1:1' })).toMatchObject(
      problem(400, 'bad-input', /stuck:JOINT/),
    );
    expect(await api.put('/api/servos/8/lock')).toMatchObject(problem(400, 'bad-input', /no joint 8/));
    expect((await api.delete('/api/damage')).body.damage).toBe('none');
  });

  test('a move that the guard refuses is a 422, and sends nothing', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const commands = commandsTo(api);
    expect(await api.post('/api/trials', { controller: bent(1) })).toMatchObject(problem(422, 'refused'));
    expect(await api.put('/api/servos/2/lock', { degrees: 170 })).toMatchObject(problem(422, 'refused'));
    expect(commands).toEqual([]);
    expect(await api.rig()).toMatchObject({ damage: 'none', owner: null });
  });
});

describe('the stop', () => {
  test('ends a move, and every move is refused until reset and enable', async () => {
    const api = await serve({ rigs: [slowSerial()] });
    const commands = commandsTo(api);
    const trial = api.post('/api/trials', { controller: bent(0.65) });
    await until(() => expect(commands).toContain('MOVE'));
    expect((await api.post('/api/rig/stop')).body).toMatchObject({
      state: 'stopped',
      stopConfirmed: true,
      owner: null,
    });
    expect(await trial).toMatchObject(problem(409, 'stopped'));
    expect((await api.get('/api/trials')).body.items).toMatchObject([{ unfinished: true, position: null }]);
    const halted = api.service.station.bench.arm.jointAngles();

    const moves = () => [
      api.post('/api/trials', { controller: bent() }),
      api.post('/api/runs', { target: TARGET }),
      api.post('/api/campaigns', {}),
    ];
    const others = [
      api.put('/api/servos/1/lock', { degrees: 5 }),
      api.delete('/api/damage'),
      api.post('/api/rig/enable'),
    ];
    for (const answer of await Promise.all([...moves(), ...others]))
      expect(answer).toMatchObject(problem(409, 'stopped'));
    expect((await api.post('/api/rig/reset')).body.state).toBe('disabled');
    for (const answer of await Promise.all(moves())) expect(answer).toMatchObject(problem(409, 'wrong-state'));
    expect((await api.post('/api/rig/enable')).body.state).toBe('ready');
    expect(commands.slice(commands.indexOf('STOP'))).not.toContain('MOVE');
    expect(api.service.station.bench.arm.jointAngles()).toEqual(halted);
  });

  test.each([
    ['broken JSON', '{"a', {}],
    ['a form', 'now=1', { 'content-type': 'application/x-www-form-urlencoded' }],
    ['a malformed content type', 'x', { 'content-type': ';;' }],
    ['a body over the limit', 'x'.repeat(20_000), {}],
    ['a body that never comes', '', { 'content-length': 100 }],
    ['an overlong key', undefined, { 'idempotency-key': 'k'.repeat(300) }],
  ])('is obeyed with %s', async (_, body, headers) => {
    const api = await serve();
    expect(await api.post('/api/rig/stop?why=1', body, headers)).toMatchObject({
      status: 200,
      body: { state: 'stopped' },
    });
  });

  test('stops again although its Idempotency-Key was used before', async () => {
    const api = await serve();
    const stop = () => api.post('/api/rig/stop', undefined, { 'idempotency-key': 'same' });
    await stop();
    await api.post('/api/rig/reset');
    await stop();
    expect((await api.rig()).state).toBe('stopped');
  });

  test.each([
    ['/api/trials', { controller: bent(0.65) }],
    ['/api/runs', ENDLESS],
  ])('is on the wire before the move of a POST %s is stored as cut short', async (path, body) => {
    const api = await serve({ rigs: [slowSerial()] });
    const happened = commandsTo(api);
    const answer = api.post(path, body);
    await until(() => expect(happened).toContain('MOVE'));
    const { database } = api.service.store;
    const run = database.run.bind(database);
    database.run = (sql, ...values) => {
      happened.push(sql);
      return run(sql, ...values);
    };
    await api.post('/api/rig/stop');
    await answer;
    expect(happened.filter((each) => each === 'STOP' || each === 'COMMIT').slice(0, 2)).toEqual(['STOP', 'COMMIT']);
  });

  test('voids a command whose body was still on its way', async () => {
    const api = await serve();
    const headers = { 'content-type': 'application/json', expect: '100-continue' };
    const slow = request(`${api.url}/api/trials`, { method: 'POST', headers });
    await once(slow, 'continue');
    for (const verb of ['stop', 'reset', 'enable']) await api.post(`/api/rig/${verb}`);
    const [response] = await once(slow.end(JSON.stringify({ controller: bent() })), 'response');
    expect(response.statusCode).toBe(409);
    expect((await api.get('/api/trials')).body.items).toEqual([]);
  });

  test('that the device never hears says so, and latches all the same', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    api.service.station.bench.wires.servos.glitches.filter = (frame) => !frame.includes('STOP');
    expect(await api.post('/api/rig/stop')).toMatchObject(problem(503, 'stop-unconfirmed', /Cut the power/));
    expect(await api.rig()).toMatchObject({ state: 'stopped', stopConfirmed: false });
  });

  test.each([
    ['/api/trials', { target: TARGET }],
    ['/api/runs', { target: TARGET }],
  ])('voids a POST %s that was waiting for its archive', async (path, body) => {
    const api = await serve({ rigs: [quickSerial()] });
    const { archives } = api.service;
    const load = archives.get.bind(archives);
    let arrive = () => {};
    const arrived = new Promise((resolve) => (arrive = resolve));
    archives.get = (id) => arrived.then(() => load(id));
    const commands = commandsTo(api);

    const waiting = api.post(path, body);
    await until(async () => expect((await api.rig()).owner).not.toBeNull());
    for (const verb of ['stop', 'reset', 'enable']) expect((await api.post(`/api/rig/${verb}`)).status).toBe(200);
    arrive();
    expect(await waiting).toMatchObject(problem(409, 'stopped'));
    await api.get(`/api/archives/${api.archive}`);
    expect(await api.rig()).toMatchObject({ state: 'ready', owner: null });
    expect(commands).not.toContain('MOVE');
  });
});

test('racing requests never interleave on the wire: each move has arrived before the next is sent', async () => {
  const api = await serve({ rigs: [quickSerial()] });
  let moving = false;
  const seen = { moves: new Set(), overlaps: 0 };
  api.service.station.bench.wires.servos.glitches.filter = (frame) => {
    const [, sequence] = /^\s*>(\d+) MOVE/.exec(frame) ?? [];
    if (sequence && !seen.moves.has(sequence)) {
      seen.moves.add(sequence);
      if (moving) seen.overlaps++;
      moving = true;
    } else if (frame.includes('ARRIVED')) moving = false;
    return true;
  };
  const requests = [
    (turn) => api.post('/api/trials', { controller: bent(0.45 + turn / 500) }),
    () => api.post('/api/runs?wait=true', { target: { x: 0.1, y: 0.5 }, strategy: 'mboa', maxTrials: 2 }),
    (turn) => api.put('/api/servos/7/lock', { degrees: turn % 20 }),
    () => api.delete('/api/damage'),
  ];
  const statuses = [];
  const race = async (ask) => {
    for (let turn = 0; seen.moves.size < 30 || turn < 5; turn++) statuses.push((await ask(turn % 50)).status);
  };
  await Promise.all([...requests, ...requests].map(race));
  expect(seen.overlaps).toBe(0);
  expect(new Set(statuses)).toEqual(new Set([200, 201, 409]));
});

describe('switching rigs', () => {
  test('needs an idle arm and a name that was given at start', async () => {
    const api = await serve({ rigs: [builtIn('sim'), quickSerial()] });
    const { id } = (await api.post('/api/runs', { target: TARGET, mode: 'step' })).body;
    expect(await api.put('/api/rig', { name: 'mock-serial' })).toMatchObject(problem(409, 'busy', id));
    await api.post(`/api/runs/${id}/cancel`);
    expect(await api.put('/api/rig', { name: './rig.yaml' })).toMatchObject(
      problem(404, 'not-found', /sim, mock-serial/),
    );
    expect((await api.put('/api/rig', { name: 'mock-serial' })).body).toMatchObject({
      name: 'mock-serial',
      state: 'ready',
    });
    expect((await api.post('/api/trials', { controller: bent() })).body.rig).toBe('mock-serial');
  });

  test('never clears a stop, whether it came before the switch or during it', async () => {
    const api = await serve({ rigs: [builtIn('sim'), quickSerial()] });
    await api.post('/api/rig/stop');
    expect((await api.put('/api/rig', { name: 'mock-serial' })).body.state).toBe('stopped');
    await api.post('/api/rig/reset');
    await Promise.all([api.service.station.switchTo('sim'), api.service.stop()]);
    expect(await api.rig()).toMatchObject({ name: 'sim', state: 'stopped' });
  });

  test('to an arm that another service holds names the holder, and keeps the rig before', async () => {
    const file = unplugged();
    await serve({ rigs: [file] });
    await expect(serve({ rigs: [file] })).rejects.toThrow(/held by limber serve/);
    const api = await serve({ rigs: [builtIn('sim'), file] });
    expect(await api.put('/api/rig', { name: 'bench' })).toMatchObject(problem(409, 'busy', /held by limber serve/));
    expect(await api.rig()).toMatchObject({ name: 'sim', state: 'ready' });
  });
});

describe("a rig file's hardware", () => {
  test('starts disabled, and without feedback is enabled only once the rest pose is confirmed', async () => {
    const api = await serve({ rigs: [fromFile({ virtual: { ...QUICK.virtual, feedback: false } })] });
    expect(await api.rig()).toMatchObject({ state: 'disabled', needsRestPose: true });
    expect(await api.post('/api/trials', { controller: bent() })).toMatchObject(
      problem(409, 'wrong-state', /disabled/),
    );
    expect(await api.post('/api/rig/enable')).toMatchObject(problem(409, 'wrong-state', /atRest/));
    expect((await api.post('/api/rig/enable', { atRest: true })).body.state).toBe('ready');
  });

  test('that is missing at start leaves a service that answers, with the rig faulted', async () => {
    const api = await serve({ rigs: [unplugged(), builtIn('sim')] });
    expect(await api.rig()).toMatchObject({ state: 'faulted', fault: { code: 'port-unavailable' } });
    expect(await api.get('/api/health')).toMatchObject({ status: 503, body: { ok: false, state: 'faulted' } });
    expect(await api.post('/api/trials', { controller: bent() })).toMatchObject(problem(503, 'port-unavailable'));
    expect(await api.post('/api/rig/reset')).toMatchObject(problem(503, 'port-unavailable'));
    expect((await api.put('/api/rig', { name: 'sim' })).body.state).toBe('ready');
  });

  test('shows a pulled cable in its health, and after a reset is back, disabled', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    await until(async () => expect((await api.get('/api/health')).body).toMatchObject({ ok: true }));
    const wire = api.service.station.bench.wires.servos;
    wire.unplug();
    expect(await api.get('/api/health')).toMatchObject(problem(503, 'device-error'));
    wire.replug();
    expect((await api.post('/api/rig/reset')).body.state).toBe('disabled');
    await until(async () => expect((await api.get('/api/health')).status).toBe(200));
  });

  test('goes on without a joint that is declared fixed', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const fix = () => api.put('/api/servos/3/fixed', { degrees: 0 });
    expect(await fix()).toMatchObject(problem(409, 'wrong-state', /Disable/));
    await api.post('/api/rig/disable');
    expect((await fix()).body.fixed).toEqual([{ joint: 3, degrees: 0 }]);
    await api.post('/api/rig/enable');
    expect((await api.post('/api/trials', { controller: bent() })).body.sentDegrees[3]).toBe(0);
  });
});

test('health fails once the data directory is gone', async () => {
  const api = await serve();
  rmSync(api.dataDir, { recursive: true });
  expect(await api.get('/api/health')).toMatchObject(problem(503, 'store-failed', /ENOENT/));
});

describe('pushed positions', () => {
  const push = { tracker: { driver: 'push', latencyMs: 0, samples: 2 } };
  const position = { x: 0.1, y: 0.5, ageMs: 0 };

  test('are what a trial measures', async () => {
    const api = await serve({ rigs: [quickSerial(push)] });
    let trial = null;
    api.post('/api/trials', { controller: bent() }).then((answer) => (trial = answer.body));
    while (!trial) expect((await api.post('/api/tracker/positions', position)).status).toBe(204);
    expect(trial.position).toEqual({ x: 0.1, y: 0.5 });
    expect(await api.post('/api/tracker/positions', { x: 1 })).toMatchObject(problem(400, 'bad-input', /ageMs/));
  });

  test('are refused by a rig with another tracker', async () => {
    expect(await (await serve()).post('/api/tracker/positions', position)).toMatchObject(problem(409, 'wrong-state'));
  });

  test('reach a verb through a listener that serves nothing else', async () => {
    const { tracker } = (await enabledRig('mock-serial', push)).rig.parts;
    const listener = await listenForPositions(tracker, { port: 0, token: 'secret' });
    const api = clientOf(listener.url, { authorization: 'Bearer secret' });
    expect((await clientOf(listener.url).post('/api/tracker/positions', position)).status).toBe(401);
    expect((await api.post('/api/tracker/positions', position)).status).toBe(204);
    expect(tracker.status().visible).toBe(true);
    expect((await api.post('/api/rig/enable')).status).toBe(404);
    await listener.close();
  });
});
