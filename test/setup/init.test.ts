import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadRigFile } from '../../hal/rig-file.ts';
import { limber, limberJson, scratch, startLimber } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { behindPty } from '../support/pty.ts';
import { until } from '../support/until.ts';
import { emulate, rigFile, settingsIn } from './bench.ts';

const LINE = ['--driver', 'line', '--port', 'COM3', '--tracker', 'push'];
const newPath = (name = 'rig.yaml') => join(scratch(), name);

describe.concurrent('limber init', () => {
  test.each(['rig.yaml', 'rig.json'])('writes a %s that loads, whatever its text holds', async (name) => {
    const [out, source] = [newPath(name), 'Cam: "top" #2'];
    const devices = [
      '--driver',
      'Firmata',
      '--port',
      'COM3',
      '--pins',
      '9 10',
      '--tracker',
      'camera',
      '--source',
      source,
    ];
    await limberJson('init', ...devices, '--links', '0.2, 0.25', '--out', out);
    expect((await loadRigFile(out)).settings).toMatchObject({
      servos: { driver: 'firmata', port: 'COM3', pins: [9, 10] },
      tracker: { source },
      geometry: { links: [0.2, 0.25] },
      calibrated: false,
    });
  });

  test('replaces a file only with --force', async () => {
    const out = newPath();
    writeFileSync(out, 'mine');
    expect(await limber('init', ...LINE, '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect(readFileSync(out, 'utf8')).toBe('mine');
    await limberJson('init', ...LINE, '--out', out, '--force');
    expect(readFileSync(out, 'utf8')).toContain('speed: 30 # Degrees a second');
  });

  test('replaces no file of another kind, even with --force', async () => {
    const out = newPath('results.csv');
    writeFileSync(out, 'mine');
    expect((await limber('init', ...LINE, '--out', out, '--force')).stderr).toContain('.yaml or .yml or .json');
    expect(readFileSync(out, 'utf8')).toBe('mine');
  });

  test.each([
    [[...LINE, '--tracker', 'line', '--tracker-port', 'COM3'], /a port each/],
    [['--driver', 'line', '--tracker', 'push'], /needs --port/],
    [[...LINE, '--ids', '1,2'], /ids/],
    [[...LINE, '--links', '77.5,77.5'], /expected metres/],
  ])('%j writes nothing, and says why', async (flags, why) => {
    const out = newPath();
    expect(await limber('init', ...flags, '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(why),
    });
    expect(existsSync(out)).toBe(false);
  });
});

describe.concurrent.skipIf(lacks('socat'))('over limber emulate', () => {
  test('init takes the IDs from the bus, and does not guess when their number is wrong', async (context) => {
    const servos = { driver: 'dynamixel1', port: 'virtual', ids: [11, 12, 40] };
    const settings = { servos, tracker: { driver: 'push' }, geometry: { links: [0.2, 0.2, 0.2] } };
    const bench = await emulate(context, rigFile(settings));
    const out = newPath();
    const init = ['init', '--driver', 'dynamixel1', '--port', bench.servos, '--tracker', 'push', '--out', out];
    expect(await limber(...init, '--links', '0.3,0.3')).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/Expected 2 servos.*found IDs 11, 12, 40/),
    });
    await limberJson(...init, '--links', '0.2,0.2,0.2');
    expect(settingsIn(out).servos.ids).toEqual([11, 12, 40]);
  });

  test('a person may jam, free and turn joints, and is told of a slip', async (context) => {
    const { type } = await emulate(context, 'mock-serial');
    expect(await type('Jam 0 90°')).toMatchObject({ jammed: [0], tip: { x: 0.62, y: 0 } });
    expect((await type('turn 0 10')).error).toMatch(/jammed/);
    expect((await type('jam 8')).error).toMatch(/no joint 8/);
    expect((await type('kick')).error).toMatch(/Expected one of: look/);
    expect((await type('rest')).joints[0]).toBe(90);
    await type('free 0');
    expect(await type('rest')).toMatchObject({ jammed: [], tip: { x: 0, y: 0.62 } });
  });

  test('what it prints stays a rig file while the arm is shown', async ({ onTestFinished }) => {
    const { child, output } = startLimber(['emulate', '--dir', scratch()]);
    onTestFinished(() => void child.kill());
    await until(() => expect(output.stderr).toContain('tip (0.000, 0.620)'));
    const path = newPath();
    writeFileSync(path, output.stdout);
    expect((await loadRigFile(path)).settings.servos.driver).toBe('line');
  });

  test('the links go when it ends, and a file of the same name is never replaced', async (context) => {
    const dir = join(scratch(), 'a folder, with: marks');
    const bench = await emulate(context, 'mock-serial', '--dir', dir);
    expect((await bench.end()).status).toBe(130);
    expect([bench.servos, bench.tracker].filter(existsSync)).toEqual([]);

    mkdirSync(dir, { recursive: true });
    writeFileSync(bench.tracker, 'mine');
    expect(await limber('emulate', '--dir', dir)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('exists already'),
    });
    expect(readFileSync(bench.tracker, 'utf8')).toBe('mine');
    expect(existsSync(bench.servos)).toBe(false);
  });
});

describe.skipIf(lacks('socat'))('on a port that a test holds the other end of', () => {
  /** A device that notes what it hears, and says what the test makes it say. */
  async function otherEnd() {
    const end = {
      heard: '',
      receive: (bytes) => (end.heard += bytes),
      powerOn: (send) => (end.say = send),
      dispose() {},
    };
    return Object.assign(end, await behindPty(end));
  }

  test('a probe hears a tracker out, and writes nothing to it', async () => {
    const end = await otherEnd();
    const ticker = setInterval(() => end.say('120.5,480\n'), 30);
    const found = await limberJson('ports', '--probe', end.path).finally(() => clearInterval(ticker));
    expect(found).toMatchObject({ role: 'tracker', driver: 'line' });
    expect(end.heard).toBe('');
  });

  test('emulate serves on an existing port', async (context) => {
    const end = await otherEnd();
    await emulate(context, 'mock-serial', '--tracker-port', end.path);
    await expect.poll(() => end.heard, { timeout: 60_000 }).toMatch(/<\d+ POS /);
  });
});
