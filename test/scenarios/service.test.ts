import { execFile } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../platform/package.ts';
import { limber, limberJson, scratch, startLimber } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { clientOf, ENDLESS, serve, smallArchiveFile, spawnService } from '../support/service.ts';
import { until } from '../support/until.ts';

const run = promisify(execFile);

test.skipIf(lacks('curl')).each(['sim', 'mock-serial'])(
  'with curl alone on %s: a locked servo makes the tip miss, and a run recovers',
  async (rig) => {
    const { url } = await spawnService(['--rig', rig]);
    const curl = async (method, path, body) => {
      const data = body ? ['-H', 'Content-Type: application/json', '-d', body] : [];
      return JSON.parse((await run('curl', ['-sSf', '--noproxy', '*', '-X', method, url + path, ...data])).stdout);
    };
    const target = '{"target": {"x": 0, "y": 0.62}}';
    expect((await curl('PUT', '/api/servos/2/lock', '{"degrees": 45}')).damage).toBe('stuck:2:45');
    expect((await curl('POST', '/api/trials', target)).distance).toBeGreaterThan(0.3);
    expect((await curl('POST', '/api/runs?wait=true', target)).status).toBe('recovered');
    expect((await curl('POST', '/api/rig/stop')).state).toBe('stopped');
  },
);

test('the demo locks a servo, prints each trial with no log between them, and keeps serving', async () => {
  const api = await spawnService(['--demo']);
  await until(() => expect(api.output.stdout).toContain('Still serving'));
  expect(api.output.stdout).toMatch(/locks at 45°.*trial 1: .*trial 2: .*Recovered/s);
  expect(api.output.stderr).toBe('');
  expect(await api.rig()).toMatchObject({ name: 'mock-serial', state: 'ready', damage: 'stuck:2:45' });
});

test('bad options end it with the cause', async () => {
  const { port } = new URL((await serve()).url);
  for (const [args, cause] of [
    [['--demo', '--rig', 'sim'], /cannot be used with/],
    [['--port', port], /another program has that port/],
    [['--port', 70_000], /0 to 65535/],
    [['--port', 0, '--token', ''], /token must/],
    [['--port', 0, '--rig', 'sim', '--rig', 'SIM'], /Two rigs/],
  ])
    expect(await limber('serve', ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

test.each(['SIGINT', 'SIGTERM'])(
  '%s in mid-move stops the arm, answers who waits and stores the end',
  async (signal) => {
    const dataDir = scratch();
    const options = ['--data-dir', dataDir];
    const api = await spawnService([
      ...options,
      '--rig',
      'mock-serial',
      '--archive',
      await smallArchiveFile(),
      '--trace',
    ]);
    const waiting = api.post('/api/runs?wait=true', ENDLESS);
    await api.reaches('moving');
    api.child.kill(signal);
    const { id, status, reason } = (await waiting).body;
    expect({ status, reason }).toEqual({ status: 'interrupted', reason: `Interrupted by ${signal}.` });
    const ended = await api.ended;
    expect(ended.status).toBe(130);
    expect(ended.stderr).toMatch(/ STOP\*.* OFF\*/s);
    expect((await limberJson('runs', 'show', id, ...options)).reason).toBe(reason);
  },
);

test('an uncaught error stops the arm too', async () => {
  const bomb = 'data:text/javascript,process.on("SIGUSR2",()=>{throw(Error("boom"))})';
  const env = { ...process.env, NODE_OPTIONS: `--import=${encodeURI(bomb)}` };
  const args = ['--rig', 'mock-serial', '--archive', await smallArchiveFile(), '--trace'];
  const api = await spawnService(args, (all) => startLimber(all, { env }));
  await api.post('/api/runs', ENDLESS);
  await api.reaches('moving');
  api.child.kill('SIGUSR2');
  expect(await api.ended).toMatchObject({ status: 70, stderr: expect.stringMatching(/ STOP\*/) });
});

test('beyond loopback it makes a token, saves it for the operator alone, and prints it nowhere', async () => {
  const dataDir = scratch();
  const args = ['--data-dir', dataDir, '--archive', await smallArchiveFile(), '--log-level', 'debug', '--json'];
  const api = await spawnService([...args, '--host', '0.0.0.0']);
  const { tokenFile } = JSON.parse(api.output.stdout);
  expect(tokenFile).toBe(join(dataDir, 'token'));
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  const token = readFileSync(tokenFile, 'utf8').trim();
  const operator = clientOf(api.url, { authorization: `Bearer ${token}` });
  expect((await api.get(`/api/rig?token=${token}`)).status).toBe(401);
  expect((await operator.get('/api/rig', undefined, { host: '192.0.2.7:8080' })).status).toBe(200);
  expect((await operator.get('/api/rig', undefined, { host: 'attacker.example' })).status).toBe(403);
  api.child.kill('SIGTERM');
  const { stdout, stderr } = await api.ended;
  expect(stderr).toContain('request refused');
  expect(stdout + stderr).not.toContain(token);
});

describe.skipIf(lacks('python3'))('the Python example', () => {
  const optimise = (api, ...args) =>
    run('python3', [packagePath('examples/external-optimiser.py'), api.url, ...args], {
      env: { ...process.env, LIMBER_TOKEN: 'secret' },
    });

  test('drives and records a recovery', async () => {
    const api = await serve({ token: 'secret' });
    await api.service.station.rig.lock(2, Math.PI / 4);
    expect((await optimise(api)).stdout).toMatch(/recovered after \d+ trials/);
    expect(api.service.store.runs.list({ limit: 2 }).items).toMatchObject([
      { strategy: 'external', status: 'recovered' },
    ]);
  });

  test("passes on the service's reason when it cannot start", async () => {
    const api = await serve();
    await api.post('/api/rig/stop');
    await expect(optimise(api)).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(/^Limber: .*latched/) });
  });
});
