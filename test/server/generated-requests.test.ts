import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { radians } from '../../base/plane.ts';
import { decodeFrame } from '../../firmware-protocol/line/frame.ts';
import { collides } from '../../hal/model/collisions.ts';
import { quickSerial, serve } from '../support/service.ts';

const STOP_DEGREES = 50;
const REQUESTS = 1200;

/** Values that a JSON Schema allows. `known` gives, by key, those that chance alone would never hit. */
function valid(schema, known, key) {
  const { type, properties = {}, required = [], minimum = -0.7, maximum = 0.7 } = schema;
  if (known[key]) return known[key];
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((option) => valid(option, known)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (Array.isArray(type)) return fc.oneof(...type.map((each) => valid({ ...schema, type: each }, known)));
  if (type === 'object') {
    const fields = Object.entries(properties).map(([name, field]) => [name, valid(field, known, name)]);
    const optional = ([name, value]) => [
      name,
      required.includes(name) ? value : fc.oneof(fc.constant(undefined), value),
    ];
    return fc.record(Object.fromEntries(fields.map(optional)));
  }
  if (type === 'array') return fc.array(valid(schema.items, known), { minLength: schema.minItems, maxLength: 3 });
  if (type === 'integer') return fc.integer({ min: minimum, max: Math.min(maximum, 2 ** 31 - 1) });
  if (type === 'number') return fc.double({ min: schema.exclusiveMinimum ?? minimum, max: maximum, noNaN: true });
  if (type === 'boolean') return fc.boolean();
  return type === 'null' ? fc.constant(null) : fc.string({ unit: 'binary', maxLength: 20 });
}

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(1e308, -1, 2 ** 53, '', '\0', '..', 'constructor'),
);

/** Mostly `value`; otherwise junk in its place, or in the place of one of its parts. */
function spoiled(value) {
  const damage = fc.tuple(value, fc.nat(), junk).map(([whole, index, part]) => {
    const keys = whole && typeof whole === 'object' ? Object.keys(whole) : [];
    return keys.length > 0 ? { ...whole, [keys[index % keys.length]]: part } : part;
  });
  return fc.oneof({ arbitrary: value, weight: 6 }, { arbitrary: damage, weight: 2 }, junk);
}

function requestsFor(path, method, operation, known) {
  // Waiting for the end of whatever chance has started could take hours.
  const parameters = (operation.parameters ?? []).filter(({ name }) => name !== 'wait');
  const fields = parameters.map(({ name, schema, required }) => {
    const value = spoiled(valid(schema, known, name));
    return [name, required ? value : fc.oneof(fc.constant(undefined), value)];
  });
  const body = operation.requestBody?.content['application/json'].schema;
  return fc
    .tuple(fc.record(Object.fromEntries(fields)), body ? spoiled(valid(body, known)) : fc.constant(undefined))
    .map(([values, body]) => ({ path, method, operation, parameters, values, body }));
}

test('requests generated from the OpenAPI document, valid and not, get documented answers and keep to the limits', async () => {
  const joints = Array(8).fill({ min: -STOP_DEGREES, max: STOP_DEGREES });
  const keepOuts = [{ x: { min: 0.35, max: 1 }, y: { min: -1, max: 1 } }];
  const file = quickSerial({ joints, geometry: { keepOuts }, speed: 36_000 });
  const api = await serve({ rigs: [file] });
  const goals = [];
  api.service.station.bench.wires.servos.glitches.filter = (frame) => {
    const [verb, , ...angles] = decodeFrame('>', String(frame).trim())?.words ?? [];
    if (verb === 'MOVE') goals.push(angles.map((hundredths) => hundredths / 100));
    return true;
  };

  const LATEST = 'the id of the latest of its kind';
  const latest = { archives: api.archive };
  const genes = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 8, maxLength: 8 });
  const fault = fc.tuple(fc.constantFrom('stuck', 'offset', 'gain'), fc.nat(8), fc.integer({ min: -90, max: 90 }));
  const damage = fault.map((parts) => parts.join(':'));
  const known = {
    id: fc.constant(LATEST),
    archive: fc.constant(api.archive),
    continueFrom: fc.constant(undefined),
    name: fc.constant('mock-serial'),
    joint: fc.nat(8),
    damage,
    damages: fc.array(damage, { maxLength: 2 }),
    controller: fc.oneof(genes(0, 100), genes(35, 60)).map((percents) => percents.map((percent) => percent / 100)),
  };
  const { paths } = (await api.get('/api/openapi.json')).body;
  const calls = Object.entries(paths)
    .filter(([path]) => path !== '/api/events')
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        arbitrary: requestsFor(path, method, operation, known),
        weight: /^(post \/api\/(trials|runs)|put .*(lock|damage))$/.test(`${method} ${path}`) ? 8 : 1,
      })),
    );

  const checkers = new Map();
  const statuses = new Set();
  for (const [index, request] of fc.sample(fc.oneof(...calls), REQUESTS).entries()) {
    const { path, method, operation, parameters, values, body } = request;
    const kind = path.split('/')[2];
    const textOf = (name) => {
      const value = values[name] === LATEST ? latest[kind] : values[name];
      return encodeURIComponent((typeof value === 'string' ? value : String(JSON.stringify(value))).toWellFormed());
    };
    const given = (place) =>
      parameters
        .filter((each) => each.in === place && values[each.name] !== undefined)
        .map(({ name }) => [name, textOf(name)]);
    const query = given('query').map((pair) => pair.join('='));
    const url = `${path.replace(/\{(\w+)\}/g, (_, name) => textOf(name))}?${query.join('&')}`;
    const answer = await api[method](url, JSON.stringify(body), Object.fromEntries(given('header')));

    const story = `${method} ${url} ${JSON.stringify(body)} → ${answer.status} ${answer.text.slice(0, 300)}`;
    expect(answer.status, story).not.toBe(500);
    statuses.add(answer.status);
    const described =
      operation.responses[answer.status] ?? (answer.status >= 400 ? operation.responses.default : undefined);
    expect(described, story).toBeDefined();
    const schema = answer.body && described.content?.[answer.headers['content-type'].split(';')[0]]?.schema;
    if (schema && !checkers.has(schema)) checkers.set(schema, z.fromJSONSchema(schema));
    expect(checkers.get(schema)?.safeParse(answer.body).error, story).toBeUndefined();

    if (answer.headers.location) latest[answer.headers.location.split('/')[2]] = answer.body.id;
    if (answer.status === 202) await api.post(`/api/jobs/${answer.body.id}/cancel`);
    // Otherwise one stop, or one stepped run, would turn all that follows into the same 409.
    if (index % 12 === 0) for (const verb of ['disable', 'reset', 'enable']) await api.post(`/api/rig/${verb}`);
  }

  expect([...statuses]).toEqual(expect.arrayContaining([200, 201, 202, 400, 404, 409, 422]));
  expect(api.logs.filter(({ err }) => err)).toEqual([]);
  expect(goals.length).toBeGreaterThan(30);
  expect(goals.filter((goal) => goal.some((degrees) => Math.abs(degrees) > STOP_DEGREES))).toEqual([]);
  expect(goals.filter((goal) => collides(file.geometry, goal.map(radians), -0.001))).toEqual([]);
});
