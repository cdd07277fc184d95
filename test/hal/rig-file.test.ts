import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { openRig } from '../../hal/open-rig.ts';
import { loadRigFile, updateRigFile } from '../../hal/rig-file.ts';
import { rigFileSchema } from '../../hal/rig-schema.ts';
import { packagePath } from '../../platform/package.ts';
import { scratch } from '../support/cli.ts';

const CLEAN = `# The arm by the window
servos:
  driver: line
  port: /dev/ttyUSB0 # the blue cable
tracker: { driver: line, port: /dev/ttyUSB1, units: mm }
geometry:
  linkWidth: 0.04
speed: 45
calibrated: true
`;

function load(text, name = 'window.yaml') {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return loadRigFile(path);
}

describe('a rig file', () => {
  it("has the notebook's arm with stops at ±90° by default, and is named after its file", async () => {
    const { name, geometry } = await load(CLEAN);
    expect([name, geometry.links, geometry.stops[7]]).toEqual([
      'window',
      DEFAULT_GEOMETRY.links,
      { min: -Math.PI / 2, max: Math.PI / 2 },
    ]);
  });

  it.each([
    ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'other letter case',
      CLEAN.replace('servos:', 'Servos:').replace('driver: line', 'DRIVER: Line').replace('mm', 'MM'),
    ],
    ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
    ['snake case', CLEAN.replace('linkWidth', 'link_width')],
    [
      'a decimal comma, a degree sign and a yes',
      CLEAN.replace('0.04', '0,04').replace('45', '45°').replace('true', 'Yes'),
    ],
  ])('reads the same with %s', async (_, text) => {
    expect((await load(text)).settings).toEqual((await load(CLEAN)).settings);
  });

  it.each([
    [CLEAN.replace('speed', 'sped'), /line 8: unknown key "sped". Did you mean "speed"\?/],
    [CLEAN.replace('linkWidth: 0.04', 'linkWidth: 40'), /line 7: geometry.linkWidth: expected metres.*found 40/],
    [CLEAN.replace('  port: /dev/ttyUSB0', ''), /line 2: servos.port: missing; expected string/],
    [CLEAN.replace('driver: line', 'driver: lime'), /line 3: servos.driver: .*'line'/],
    [CLEAN.replace('driver: line', 'driver: line\n  baud: 57,600'), /line 4: servos.baud: .*expected number/],
    [`${CLEAN}Speed: 3\n`, /line 10: "speed" is given twice/],
    [`${CLEAN}joints: [{}, {}]\n`, /line 10: joints: expected one for each of the 8 links/],
    [`${CLEAN}frame:\n  rotaton: 3\n`, /line 11: unknown key "frame.rotaton". Did you mean "rotation"\?/],
    [`${CLEAN}guard: false\n`, /only a simulated arm/],
    [CLEAN.replace('  driver', '\tdriver'), /line 3: Tabs/],
    [Buffer.from(CLEAN, 'utf16le'), /not UTF-8/],
    ['#'.repeat(200_000), /the limit is/],
    ['', /expected object/],
  ])('names the place and the cause of error %#', async (text, cause) => {
    await expect(load(text)).rejects.toThrow(cause);
  });

  it('keeps its comments when it is updated, and stays as it was if the update is not valid', async () => {
    const file = await load(CLEAN);
    await updateRigFile(file, [
      [['joints', 2, 'zero'], 3.5],
      [['frame'], { rotation: 90 }],
    ]);
    const saved = readFileSync(file.path, 'utf8');
    expect(saved).toMatch(/# The arm by the window[\s\S]*# the blue cable/);
    expect(await loadRigFile(file.path)).toMatchObject({
      joints: { 2: { zero: 3.5 } },
      settings: { frame: { rotation: 90 } },
    });
    await expect(updateRigFile(file, [[['speed'], -1]])).rejects.toThrow(/speed/);
    expect(readFileSync(file.path, 'utf8')).toBe(saved);
  });

  it('changes one joint alone, even if the joints were written once and repeated by alias', async () => {
    const file = await load(readFileSync(packagePath('examples/rigs/noisy-sim.yaml')));
    await updateRigFile(file, [
      [['joints', 0, 'zero'], 1],
      [['joints', 2, 'zero'], 2],
    ]);
    const { joints } = await loadRigFile(file.path);
    expect(joints.map(({ zero, max }) => [zero, max])).toEqual([1, 0, 2, 0, 0, 0, 0, 0].map((zero) => [zero, 140]));
  });

  it('never passes for the built-in rig of its name', async () => {
    expect((await load(CLEAN, 'sim.yaml')).name).toBe('sim (sim.yaml)');
  });

  it('stays JSON if it was JSON', async () => {
    const file = await load('{\n\t"servos": {"driver": "sim"},\n\t"tracker": {"driver": "sim"}\n}', 'rig.json');
    await updateRigFile(file, [[['speed'], 10]]);
    expect(JSON.parse(readFileSync(file.path, 'utf8')).speed).toBe(10);
  });

  it('starts disabled, unlike a built-in rig', async () => {
    const rigs = [await openRig(await load(`${CLEAN}virtual: {}\n`)), await openRig('mock-serial')];
    expect(rigs.map(({ state }) => state)).toEqual(['disabled', 'ready']);
    await Promise.all(rigs.map((rig) => rig.close()));
  });

  it.each(readdirSync(packagePath('examples/rigs')))('the example %s is valid', async (name) => {
    expect((await loadRigFile(packagePath('examples/rigs', name))).joints.length).toBeGreaterThan(1);
  });

  it('has a published JSON Schema that is current (`vitest -u` writes it)', async () => {
    const schema = `${JSON.stringify(z.toJSONSchema(rigFileSchema, { io: 'input' }), null, 2)}\n`;
    await expect(schema).toMatchFileSnapshot(packagePath('docs/rig.schema.json'));
  });
});
