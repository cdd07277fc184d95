import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { distance } from '../../../base/plane.ts';
import { frameSchema, toArmFrame } from '../../../hal/trackers/frame.ts';
import { robustAverage } from '../../../hal/trackers/measurement.ts';

const near = (x, y) => ({ x: expect.closeTo(x, 12), y: expect.closeTo(y, 12) });
const number = fc.double({ min: -10, max: 10, noNaN: true }).map((value) => value + 0);
const point = fc.record({ x: number, y: number });

describe('a declared frame', () => {
  test("takes an image's pixels to the arm's metres", () => {
    const frame = frameSchema.parse({ origin: { x: 320, y: 400 }, mirror: true, scale: 0.002 });
    expect(toArmFrame(frame, { x: 370, y: 150 })).toEqual(near(0.1, 0.5));
  });

  test("turns the tracker's +y toward the arm's +x, as a joint would", () => {
    expect(toArmFrame(frameSchema.parse({ rotation: 90 }), { x: 0, y: 1 })).toEqual(near(1, 0));
  });

  test('keeps proportions, however it is shifted, turned and mirrored', () => {
    fc.assert(
      fc.property(point, number, fc.boolean(), point, point, (origin, rotation, mirror, a, b) => {
        const frame = frameSchema.parse({ origin, rotation: 18 * rotation, mirror, scale: 3 });
        expect(distance(toArmFrame(frame, a), toArmFrame(frame, b))).toBeCloseTo(3 * distance(a, b), 9);
      }),
    );
  });

  test("takes off a tag's offset in the direction that the tag faces, and never guesses that", () => {
    const frame = frameSchema.parse({ tag: { ahead: 0.03, right: 0.01 } });
    expect(toArmFrame(frame, { x: 0.5, y: 0.2, ahead: { x: 0.6, y: 0.2 } })).toEqual(near(0.47, 0.21));
    expect(() => toArmFrame(frame, { x: 0.5, y: 0.2 })).toThrow('no heading');
  });
});

describe('the robust average', () => {
  test('is exact for one sample or identical ones', () => {
    fc.assert(
      fc.property(point, fc.integer({ min: 1, max: 9 }), (sample, count) => {
        expect(robustAverage(Array(count).fill(sample))).toEqual({ position: sample, spread: 0 });
      }),
    );
  });

  test('leaves out two reflections among six samples', () => {
    const good = [
      { x: 1.001, y: 2 },
      { x: 0.999, y: 2 },
      { x: 1, y: 2.001 },
      { x: 1, y: 1.999 },
    ];
    const average = robustAverage([{ x: 5, y: 5 }, ...good, { x: 1.2, y: 2 }]);
    expect(average).toEqual({ position: near(1, 2), spread: expect.closeTo(0.001, 12) });
  });
});
