import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Random } from '../../../base/random.ts';
import { PushTracker } from '../../../hal/trackers/push/push-tracker.ts';
import { pushTrackerSchema } from '../../../hal/trackers/push/settings.ts';
import { packagePath } from '../../../platform/package.ts';
import { listenForPositions } from '../../../src/server/positions.ts';
import { lacks } from '../../support/programs.ts';
import { never } from './benches.ts';

/** `reading(positions)` pushes them during one reading. */
async function connected(settings = {}) {
  const tracker = new PushTracker(
    pushTrackerSchema.parse({ driver: 'push', latencyMs: 0, timeoutMs: 20, ...settings }),
  );
  await tracker.connect({ fault() {}, packet() {} });
  const reading = (positions) => {
    const result = tracker.read(never);
    for (const position of positions) tracker.push({ ageMs: 0, ...position });
    return result;
  };
  return { tracker, reading };
}

describe('the push tracker', () => {
  test('keeps what was seen after the reading began, in metres, and calls the rest stale', async () => {
    const { tracker, reading } = await connected({ units: 'mm' });
    tracker.push({ x: 1, y: 1, ageMs: 0 });
    const old = { x: 2, y: 2, ageMs: 60_000 };
    const { samples } = await reading([old, { x: 100, y: 500, ahead: { x: 100, y: 750 } }]);
    expect(samples).toEqual([{ x: 0.1, y: 0.5, ahead: { x: 0.1, y: 0.75 } }]);
    expect(await reading([old])).toEqual({ samples: [], missing: expect.stringContaining('stale') });
  });

  test.each([
    [{ x: 1, y: 2 }, 'ageMs'],
    [{ x: 1, y: 2, ageMs: -5 }, 'ageMs'],
    [{ x: Number.NaN, y: 2, ageMs: 0 }, 'x'],
    [{ x: null, y: 2, ageMs: 0 }, 'both'],
  ])('refuses %j', async (position, cause) => {
    const { tracker } = await connected();
    expect(() => tracker.push(position)).toThrow(cause);
  });
});

test.skipIf(lacks('python3'))("the example client's positions reach the tracker with their age", async () => {
  const { tracker } = await connected({ units: 'mm', samples: 1, timeoutMs: 60_000 });
  const token = 'a-token-of-enough-letters-for-a-test';
  const service = await listenForPositions(tracker, { host: '127.0.0.1', port: 0, token });
  onTestFinished(() => service.close());
  const reading = tracker.read(never);
  const client = spawn('python3', [packagePath('examples/push-tracker.py'), service.url], {
    env: { ...process.env, LIMBER_TOKEN: token },
  });
  const complaints = text(client.stderr);
  const now = Date.now() / 1000 + 0.01;
  client.stdin.end(`1,2,${now - 60}\nnan,nan,${now}\n100,500,${now}\n`);
  expect(await complaints).toBe('');
  expect((await reading).samples).toEqual([{ x: 0.1, y: 0.5 }]);
});

describe('a repeated position', () => {
  const random = new Random(3);
  const noisy = Array.from({ length: 30 }, () => ({ x: random.normal(0.001), y: 0.5 + random.normal(0.001) }));
  const stuck = Array(10).fill(noisy.at(-1));

  test('is frozen from a tracker that has shown its noise, unless that is declared steady', async () => {
    for (const steady of [false, true]) {
      const { reading } = await connected({ steady });
      await reading(noisy);
      expect((await reading(stuck)).samples).toHaveLength(steady ? 5 : 0);
    }
  });

  test('is believed from a coarse tracker that flickers between two steps at every pose', async () => {
    const { reading } = await connected({ samples: 6 });
    for (let pose = 0; pose < 200; pose++) {
      const x = random.below(500);
      await reading(Array.from({ length: 6 + random.below(6) }, () => ({ x: x + random.below(2), y: 7 })));
    }
    expect((await reading(stuck)).samples).toHaveLength(6);
  });
});
