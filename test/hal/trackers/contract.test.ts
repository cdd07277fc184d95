import { describe, expect, test } from 'vitest';
import { distance } from '../../../base/plane.ts';
import { toArmFrame } from '../../../hal/trackers/frame.ts';
import { robustAverage } from '../../../hal/trackers/measurement.ts';
import { lacks } from '../../support/programs.ts';
import { cameraBench, lineBench, never, pushBench, simBench, streamBench } from './benches.ts';

const TRACKERS = [
  { name: 'sim', make: simBench },
  { name: 'line', make: lineBench, streams: true, losable: true },
  { name: 'plain line', make: (virtual, settings) => lineBench({ plain: true, ...virtual }, settings), streams: true },
  { name: 'push', make: pushBench, streams: true },
  { name: 'camera', make: cameraBench, streams: true },
  // A busy machine can hold ffmpeg up.
  {
    name: 'camera through ffmpeg',
    make: streamBench,
    latencyMs: 1000,
    streams: true,
    losable: true,
    skip: lacks('ffmpeg'),
  },
];

const PATIENT = { timeout: 30_000 };

for (const { name, make, streams, losable, skip, latencyMs = 200 } of TRACKERS) {
  describe.skipIf(skip)(`the ${name} tracker`, () => {
    test('sees the tip where it is now, though its reports come late', async () => {
      const { tracker, arm, frame, connect } = await make({ latencyMs: 80 }, { latencyMs, timeoutMs: 30_000 });
      await connect();
      for (const angle of [0.7, -1.9]) {
        arm.turn(2, angle);
        const seen = (await tracker.read(never)).samples.map((sample) => toArmFrame(frame, sample));
        for (const point of seen) expect(distance(point, arm.tip())).toBeLessThan(0.005);
        expect(distance(robustAverage(seen).position, arm.tip())).toBeLessThan(0.002);
      }
      expect(tracker.status()).toMatchObject({ visible: true });
      expect(tracker.status().problem).toBeUndefined();
    });

    test('gives up a reading when its signal aborts, and closes twice', async () => {
      const { tracker, connect, faults } = await make();
      await connect();
      await expect(tracker.read(AbortSignal.abort('before'))).rejects.toBe('before');
      if (streams) {
        const during = new AbortController();
        const reading = tracker.read(during.signal);
        during.abort('during');
        await expect(reading).rejects.toBe('during');
      }
      await tracker.close();
      await tracker.close();
      expect(faults).toEqual([]);
    });

    if (!streams) return;

    test('gives no position while the marker is hidden or the stream is frozen or silent, and says which', async () => {
      const { tracker, options, connect, faults } = await make(
        { rate: 60 },
        { latencyMs: 30, timeoutMs: 150, samples: 30 },
      );
      await connect();
      const read = () => tracker.read(never);
      // A tracker has to show its noise before its repeats mean anything.
      for (let seen = 0; seen < 24; ) seen += (await read()).samples.length;

      for (const glitch of ['frozen', 'hidden', 'silent']) {
        options.glitch = glitch;
        await expect.poll(read, PATIENT).toEqual({ samples: [], missing: expect.stringContaining(glitch) });
        const problem = glitch === 'hidden' ? undefined : expect.stringContaining(glitch);
        await expect
          .poll(() => ({ ...tracker.status(), rate: undefined }), PATIENT)
          .toEqual({ visible: false, problem });
      }
      options.glitch = undefined;
      await expect.poll(async () => (await read()).samples.length, PATIENT).toBeGreaterThan(0);
      expect(faults).toEqual([]);
    });

    if (!losable) return;

    test('fails a reading with a hardware code when its device goes', async () => {
      const { tracker, connect, lose, faults } = await make({}, { samples: 1000, timeoutMs: 30_000 });
      await connect();
      const reading = tracker.read(never).catch((error) => error);
      await lose();
      expect((await reading).code).toMatch(/device-lost|tracker-error/);
      expect(faults).toEqual([await reading]);
      expect(tracker.status()).toEqual({ visible: false, problem: faults[0].message });
      await expect(tracker.read(never)).rejects.toBe(faults[0]);
    });
  });
}
