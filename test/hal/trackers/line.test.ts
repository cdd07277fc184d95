import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { distance } from '../../../base/plane.ts';
import { decodeTrackerLine, encodeTrackerLine } from '../../../firmware-protocol/line/tracker.ts';
import { parsePlainLine } from '../../../hal/trackers/line/plain.ts';
import { lineBench, never, serialBench } from './benches.ts';

const QUICK = { latencyMs: 0, timeoutMs: 30_000 };

describe('lines', () => {
  const number = fc.double({ min: -1e6, max: 1e6, noNaN: true }).map((value) => value + 0);
  const report = fc.record({ sequence: fc.nat(9999), position: fc.option(fc.record({ x: number, y: number })) });

  test('a checksummed line comes back as it went, and is read as nothing once a byte of it changes', () => {
    fc.assert(
      fc.property(report, fc.nat(), fc.integer({ min: 1, max: 255 }), (sent, at, flip) => {
        const line = Buffer.from(encodeTrackerLine(sent));
        expect(decodeTrackerLine(line.toString('latin1'))).toEqual(sent);
        line[at % line.length] ^= flip;
        expect(decodeTrackerLine(line.toString('latin1'))).toBeUndefined();
      }),
    );
  });

  test.each([
    ...['1.5,-2', ' 1.5 , -2 ', '1.5 -2', '1.5\t-2', '1.5;-2', '1,5; -2,0', '1.5,-2,', '1.5,-2;', '+15e-1,-2.'],
    ...['(1.5, -2)', '[1.5, -2]', 'x=1.5,y=-2', 'X: 1.5  Y: -2', 'x = 1.5; y = -2'],
  ])('the plain line %j is a position', (line) => {
    expect(parsePlainLine(line)).toEqual({ x: 1.5, y: -2 });
  });

  test.each(['nan,nan', 'NaN NaN', '(None, None)', 'hidden', 'x=nan y=nan'])('%j is a hidden marker', (line) => {
    expect(parsePlainLine(line)).toBeNull();
  });

  test.each(['1.5', '1,2,3', '1,5,2,5', '1,5 2,5', 'x,y', ',2', '1,ovf', 'y=1,x=2', 'Ready'])(
    '%j is not read',
    (line) => {
      expect(parsePlainLine(line)).toBeUndefined();
    },
  );
});

describe('the line tracker', () => {
  /** A tracker whose device prints this line, over and over. */
  function printing(line) {
    const device = { baud: 115_200, receive() {}, dispose: () => clearInterval(device.timer) };
    device.powerOn = (send) => {
      device.timer = setInterval(() => send(Buffer.from(`${line}\r\n`)), 5);
    };
    return serialBench(() => device)({}, { latencyMs: 0, timeoutMs: 200 });
  }

  test('never takes a wrong position from a wire that splits, merges, corrupts and drops its lines', async () => {
    const { tracker, wire, arm, connect } = await lineBench({ rate: 500, noise: 1e-4 }, { ...QUICK, samples: 100 });
    wire.glitches = { split: true, merge: true, corrupt: 0.5, drop: 0.1, garbageAtOpen: true, resetAtOpenMs: 30 };
    await connect();
    const { samples } = await tracker.read(never);
    expect(samples).toHaveLength(100);
    for (const sample of samples) expect(distance(sample, arm.tip())).toBeLessThan(0.001);
  });

  test('believes a coarse tracker that repeats whole millimetres, and says when they have not changed', async () => {
    const coarse = { plain: true, units: 'mm', decimals: 0, noise: 0, rate: 200 };
    const { tracker, arm, connect } = await lineBench(coarse, { ...QUICK, latencyMs: 50, units: 'mm' });
    await connect();
    for (const angle of [0.1, -0.2, 0.3, -0.4, 0.5, -0.6, 0.7]) {
      arm.turn(0, angle);
      const { samples, unchanged } = await tracker.read(never);
      expect(distance(samples.at(-1), arm.tip())).toBeLessThan(0.001);
      expect(unchanged).toBe(false);
    }
    expect(await tracker.read(never)).toMatchObject({ samples: { length: 5 }, unchanged: true });
  });

  test.each(['0,0', '-1,-1'])('takes %s for a hidden marker', async (line) => {
    const { tracker, connect } = await printing(line);
    await connect();
    await expect.poll(() => tracker.read(never)).toEqual({ samples: [], missing: expect.stringContaining('hidden') });
  });

  test('quotes lines that it cannot read, and blames the baud rate for noise', async () => {
    const benches = [await printing('12,340,56'), await lineBench({ rate: 500 }, { baud: 9600 })];
    await Promise.all(benches.map(({ connect }) => connect()));
    expect(benches[0].tracker.status().problem).toContain('but heard "12,340,56"');
    expect(benches[1].tracker.status().problem).toContain('baud rate');
  });

  test('finds its device again under another name after the cable was pulled', async () => {
    const { tracker, connect, lose, restore } = await lineBench({}, QUICK);
    await connect();
    lose();
    await expect(connect()).rejects.toMatchObject({ code: 'port-unavailable' });
    restore();
    await connect();
    expect((await tracker.read(never)).samples).toHaveLength(5);
  });
});
