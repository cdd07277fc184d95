import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { bent, clientOf, problem, serve } from '../support/service.ts';

const trial = { controller: bent() };

describe('on loopback', () => {
  test.each([
    { host: 'attacker.example' },
    { host: 'localhost.attacker.example:8080' },
    { host: '127.0.0.1.attacker.example' },
    { origin: 'http://attacker.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('%j is refused, and moves nothing', async (headers) => {
    const api = await serve();
    expect(await api.post('/api/trials', trial, headers)).toMatchObject(problem(403, 'forbidden'));
    expect(await api.get('/api/rig', undefined, headers)).toMatchObject(problem(403, 'forbidden'));
    expect((await api.get('/api/trials')).body.items).toEqual([]);
  });

  test('its own page, a tunnel and an allowed name get through', async () => {
    const api = await serve({ allowHosts: ['Arm.Lab'] });
    for (const headers of [
      { origin: api.url },
      { host: 'localhost:9000', origin: 'http://localhost:9000' },
      { host: '[::1]:9000' },
      { host: 'arm.lab', origin: 'https://arm.lab' },
    ])
      expect((await api.post('/api/trials', trial, headers)).status).toBe(201);
  });
});

test('with a token, every call needs it, and only static pages do not', async () => {
  const api = await serve({ token: 'open-sesame' });
  const authorised = clientOf(api.url, { authorization: 'bearer open-sesame' });
  const { paths } = (await authorised.get('/api/openapi.json')).body;
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      expect(await api[method](path.replace(/\{\w+\}/g, '1'))).toMatchObject(problem(401, 'unauthorized'));
    }
  }
  for (const path of ['/%61pi/rig', '//api/rig', '/api/rig?token=open-sesame'])
    expect((await api.get(path)).status).toBe(401);
  const wrong = await api.get('/api/rig', undefined, { authorization: 'Bearer open-sesam' });
  expect(wrong).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
  expect((await authorised.rig()).state).toBe('ready');
  expect((await api.get('/docs')).status).toBe(200);
  expect(JSON.stringify(api.logs)).not.toContain('open-sesam');
});

test('every kind of bad request gets a problem that names the cause', async () => {
  const api = await serve();
  const form = { 'content-type': 'application/x-www-form-urlencoded' };
  for (const [answer, expected] of [
    [api.get('/api/nothing'), problem(404, 'not-found', /GET \/api\/nothing/)],
    [api.delete('/api/rig'), problem(404, 'not-found', /DELETE/)],
    [api.get('/api/runs/%zz'), problem(400, 'bad-input')],
    [api.get(`/api/runs/${'x'.repeat(500)}`), problem(400, 'bad-input')],
    [api.get('/api/runs?limt=3'), problem(400, 'bad-input', /limt/)],
    [api.post('/api/trials'), problem(400, 'bad-input', /a controller or a target/)],
    [api.post('/api/trials', '{"target":'), problem(400, 'bad-input', /not JSON/)],
    [api.post('/api/trials', '{"__proto__":{"controller":[0.5]}}'), problem(400, 'bad-input')],
    [api.post('/api/trials', `${'['.repeat(8000)}${']'.repeat(8000)}`), problem(400, 'bad-input')],
    [api.post('/api/trials', trial, form), problem(400, 'bad-input', /Content-Type: application\/json/)],
    [api.post('/api/trials', trial, { 'content-type': 'text/plain' }), problem(400, 'bad-input', /text\/plain/)],
    [api.post('/api/trials', ' '.repeat(17_000)), problem(400, 'too-large', /16384 bytes/)],
    [api.post('/api/trials', trial, { 'idempotency-key': 'k'.repeat(256) }), problem(400, 'bad-input', /255/)],
    [api.get('/api/rig', undefined, { cookie: 'x'.repeat(20_000) }), problem(400, 'too-large')],
  ])
    expect(await answer).toMatchObject(expected);
  expect((await api.get('/api/trials')).body.items).toEqual([]);

  const socket = connect(new URL(api.url).port, '127.0.0.1');
  socket.write('not http\r\n\r\n');
  expect(Buffer.concat(await socket.toArray()).toString()).toMatch(/^HTTP\/1.1 400.*problem\+json.*"bad-input"/s);
});

test('an empty body is no body under any content type, and a byte order mark is ignored', async () => {
  const api = await serve();
  for (const type of ['application/json', 'application/x-www-form-urlencoded'])
    expect((await api.post('/api/rig/enable', '', { 'content-type': type })).status).toBe(200);
  const headers = { 'content-type': 'Application/JSON; charset=utf-8' };
  expect((await api.post('/api/trials', `\ufeff${JSON.stringify(trial)}`, headers)).status).toBe(201);
});

test('an unexpected error is a problem too, with its cause in the log alone', async () => {
  const api = await serve();
  api.service.station.rig.health = () => Promise.reject(new TypeError('secret detail'));
  const answer = await api.get('/api/health');
  expect(answer).toMatchObject(problem(500, 'internal'));
  expect(answer.text).not.toContain('secret detail');
  expect(JSON.stringify(api.logs)).toContain('secret detail');
});

test('the OpenAPI page loads nothing from elsewhere', async () => {
  const api = await serve();
  const page = (await api.get('/docs')).text;
  const files = Array.from(page.matchAll(/(?:src|href)="([^"]+)"/g), ([, file]) => new URL(file, `${api.url}/docs`));
  expect(files.length).toBeGreaterThan(3);
  for (const file of files) {
    expect(file.origin).toBe(api.url);
    expect((await api.get(file.pathname)).status).toBe(200);
  }
  expect((await api.get('/docs/static/swagger-initializer.js')).text).toContain('validatorUrl: null');
});
