import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { campaignResultSchema } from '../../src/api/campaigns.ts';
import { readArchive } from '../../src/archive/files.ts';
import { scratch } from '../support/cli.ts';
import { bent, builtIn, listenTo, problem, quickSerial, serve, slowSerial, TARGET } from '../support/service.ts';
import { until } from '../support/until.ts';

describe('an archive job', () => {
  test('gives an archive that can be listed, run with and downloaded', async () => {
    const api = await serve();
    const job = (await api.post('/api/archives?wait=true', { evaluations: 50_000, gridSize: 50, seed: 4 })).body;
    expect(job).toMatchObject({ status: 'finished', done: 50_000 });
    const path = `/api/archives/${job.archive}`;
    const info = (await api.get(path)).body;
    expect((await api.get('/api/archives')).body.items).toContainEqual(info);
    expect((await api.post('/api/runs?wait=true', { target: TARGET, archive: info.id })).body.archive).toBe(info.id);

    const file = join(scratch(), 'map.csv');
    writeFileSync(file, (await api.get(`${path}/export`)).text);
    const { elites } = (await api.get(`${path}/export?format=json`)).body;
    expect(elites).toHaveLength(info.cells);
    expect(elites.flatMap(({ controller }) => controller)).toEqual([...(await readArchive(file)).genes]);
  });

  test('shows its progress, leaves the arm free, is alone, and can be cancelled', async () => {
    const api = await serve();
    const { named } = await listenTo(api);
    const { status, headers } = await api.post('/api/archives', { evaluations: 1e9 });
    expect(status).toBe(202);
    await until(() => expect(named('job').at(-1)?.done).toBeGreaterThan(0));
    expect(await api.post('/api/archives')).toMatchObject(problem(409, 'busy'));
    expect((await api.post('/api/runs?wait=true', { target: TARGET })).body.status).toBe('recovered');
    expect((await api.post(`${headers.location}/cancel`)).body.status).toBe('cancelled');
    expect((await api.get('/api/jobs')).body.items).toMatchObject([{ status: 'cancelled' }]);
  });

  test('past the limits, or for too small a grid, is refused at once', async () => {
    const api = await serve();
    for (const body of [{ evaluations: 1e9 + 1 }, { gridSize: 1001 }, { gridExtent: 0.1 }])
      expect(await api.post('/api/archives', body)).toMatchObject(problem(400, 'bad-input'));
    expect((await api.get('/api/jobs')).body.items).toEqual([]);
  });
});

describe('a campaign', () => {
  const plan = { damages: ['0', '3'], strategies: ['mboa', 'visual-servo'] };

  test('on a simulated rig builds an archive for each seed, and gives statistics, runs and a CSV', async () => {
    const api = await serve();
    const { named } = await listenTo(api);
    const { body } = await api.post('/api/campaigns?wait=true', { ...plan, seeds: 2, evaluations: 20_000 });
    expect(campaignResultSchema.parse(body)).toMatchObject({ status: 'finished', done: 8, byStrategy: { length: 2 } });
    const runs = (await api.get(`/api/runs?campaign=${body.id}`)).body.items;
    expect(new Set(runs.map(({ archive }) => archive)).size).toBe(2);
    expect((await api.get(`/api/campaigns/${body.id}/export`)).text.trim().split('\n')).toHaveLength(9);
    expect((await api.get(`/api/campaigns/${body.id}/export?format=json`)).body.rows).toHaveLength(8);
    expect((await api.get('/api/campaigns')).body.items).toMatchObject([{ id: body.id }]);
    await until(() => expect(named('campaign').at(-1)?.status).toBe('finished'));
    expect(await api.post(`/api/campaigns/${body.id}/resume`)).toMatchObject(problem(409, 'wrong-state'));
    expect(await api.rig()).toMatchObject({ state: 'ready', owner: null });
  });

  test('on an arm is ended by a stop, resumes when asked, and ends parked with torque off', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const { named } = await listenTo(api);
    const options = { ...plan, archive: api.archive, maxTrials: 3, tolerance: 1e-6, maxDrift: 0.05 };
    const path = (await api.post('/api/campaigns', options)).headers.location;
    await until(() => expect(named('trial')).not.toEqual([]));
    await api.post('/api/rig/stop');
    expect((await api.get(path)).body.status).toBe('interrupted');
    await api.post('/api/rig/reset');
    await api.post('/api/rig/enable');
    expect((await api.post(`${path}/resume?wait=true`)).body).toMatchObject({ status: 'finished', done: 4 });
    expect(await api.rig()).toMatchObject({ state: 'disabled', damage: 'none', owner: null });
  });

  test.each([
    ['a simulated rig', () => builtIn('sim')],
    ['an arm', slowSerial],
  ])('on %s has the arm, and a cancel or a stop ends it even while it builds archives', async (_, rig) => {
    const api = await serve({ rigs: [rig()] });
    const path = (await api.post('/api/campaigns', { ...plan, evaluations: 1e9 })).headers.location;
    expect(await api.post('/api/trials', { controller: bent() })).toMatchObject(problem(409, 'busy', /campaign/));
    expect((await api.post(`${path}/cancel`)).body.status).toBe('cancelled');
    expect((await api.post(`${path}/resume`)).body.status).toBe('running');
    expect((await api.post('/api/rig/stop')).body.owner).toBeNull();
    expect((await api.get(path)).body.status).toBe('interrupted');
    await api.post('/api/rig/reset');
    await api.post('/api/rig/enable');
    expect((await api.post(`${path}/resume`)).body.status).toBe('running');
    await api.post('/api/rig/disable');
    expect((await api.get(path)).body.status).toBe('interrupted');
  });

  test('that is too large or names no archive is refused, and not stored', async () => {
    const api = await serve();
    const targets = Array(10)
      .fill(TARGET)
      .map((_, index) => ({ x: index / 100, y: 0.5 }));
    expect(await api.post('/api/campaigns', { seeds: 1000, targets })).toMatchObject(problem(400, 'too-large'));
    expect(await api.post('/api/campaigns', { archive: '../map.csv' })).toMatchObject(problem(404, 'not-found'));
    expect((await api.get('/api/campaigns')).body.items).toEqual([]);
    expect((await api.rig()).owner).toBeNull();
  });
});
