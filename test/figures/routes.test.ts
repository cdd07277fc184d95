import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { mapSchema } from '../../src/api/maps.ts';
import { bent, problem, serve, TARGET } from '../support/service.ts';

async function serveRun(options = {}) {
  const api = await serve();
  await api.put('/api/damage', { damage: 3 });
  const { body: run } = await api.post('/api/runs?wait', {
    target: TARGET,
    strategy: 'mboa',
    maxTrials: 2,
    ...options,
  });
  return { ...api, run };
}

test('every figure is a download, as SVG or as PNG', async () => {
  const { get, post, url, run, archive } = await serveRun();
  const { body: campaign } = await post('/api/campaigns?wait', { damages: ['3'], archive });
  const figures = {
    [`archives/${archive}/figure?`]: 'Performance',
    [`archives/${archive}/figure?x=0.1&y=0.5&tolerance=0.02&`]: 'target, 2 cm',
    [`archives/${archive}/figure?damage=3&`]: 'Ground truth',
    [`runs/${run.id}/figures/trial?after=1&`]: 'Trial 1: ',
    [`runs/${run.id}/figures/distance?`]: 'Distance to the target',
    [`campaigns/${campaign.id}/figure?`]: 'joint 2 stuck at 45°',
  };
  for (const [path, words] of Object.entries(figures)) {
    expect(await get(`/api/${path}`)).toMatchObject({
      headers: { 'content-type': 'image/svg+xml', 'content-disposition': expect.stringMatching(/^attachment.*svg"$/) },
      text: expect.stringContaining(words),
    });
    expect(decode(await (await fetch(`${url}/api/${path}format=png`)).arrayBuffer()).width).toBeGreaterThan(1500);
  }
});

test('a run that continues another starts from the map that the other ended with', async () => {
  const { get, post, run } = await serveRun();
  const { body: heir } = await post('/api/runs?wait', { target: TARGET, strategy: 'mboa', continueFrom: run.id });
  const layer = async (path) => mapSchema.parse((await get(`/api/runs/${path}`)).body).layer;
  expect(await layer(`${heir.id}/map?after=0`)).toEqual(await layer(`${run.id}/map`));
  expect(await layer(`${heir.id}/map?after=0`)).not.toEqual(await layer(`${run.id}/map?after=0`));
});

test('a run with no archive, or whose archive is gone, is drawn over no map', async () => {
  const first = await serveRun();
  const { body: external } = await first.post('/api/runs', { target: TARGET, strategy: 'external' });
  await first.post(`/api/runs/${external.id}/trials`, { controller: bent() });
  const { body: built } = await first.post('/api/archives?wait', { evaluations: 2000, gridSize: 10 });
  await first.post(`/api/runs/${external.id}/cancel`);
  const { body: orphan } = await first.post('/api/runs?wait', { target: TARGET, archive: built.archive, maxTrials: 1 });
  await first.close();
  rmSync(join(first.dataDir, 'archives'), { recursive: true });

  const { get } = await serve({ dataDir: first.dataDir });
  for (const { id } of [external, orphan]) {
    expect((await get(`/api/runs/${id}/map`)).body).toEqual({});
    expect((await get(`/api/runs/${id}/report`)).text).toContain('Trial 1: ');
  }
});

test('a bad request for a figure names its cause', async () => {
  const { get, run, archive } = await serveRun();
  expect(await get(`/api/runs/${run.id}/map?after=3`)).toMatchObject(problem(404, 'not-found', /no trial 3/));
  expect(await get('/api/runs/run-0/report')).toMatchObject(problem(404, 'not-found'));
  expect(await get(`/api/archives/${archive}/map?x=1`)).toMatchObject(problem(400, 'bad-input', /both x and y/));
  expect(await get(`/api/archives/${archive}/map?x=0&y=62`)).toMatchObject(problem(400, 'bad-input', /metres/));
  expect(await get(`/api/archives/${archive}/figure?damage=99`)).toMatchObject(problem(400, 'bad-input', /0 to 13/));
  expect(await get(`/api/archives/${archive}/figure?format=pdf`)).toMatchObject(problem(400, 'bad-input', /svg/));
});

test("the dashboard's own files need no token, and may load nothing from elsewhere", async () => {
  const { get, archive } = await serve({ token: 'secret' });
  const { status, headers } = await get('/');
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(await get(`/api/archives/${archive}/map`)).toMatchObject(problem(401, 'unauthorized'));
});
