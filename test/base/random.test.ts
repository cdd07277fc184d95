import { deviation, mean } from 'd3-array';
import { expect, it } from 'vitest';
import { Random } from '../../base/random.ts';

it('gives neighbouring seeds and labels unrelated streams, from the first draw on', () => {
  const first = Array.from({ length: 20_000 }, (_, index) => new Random(index >> 4, index & 15).normal());
  expect(new Set(first).size).toBe(first.length);
  expect(Math.abs(mean(first))).toBeLessThan(0.03);
  expect(Math.abs(deviation(first) - 1)).toBeLessThan(0.03);
  expect(Math.abs(mean(first.slice(1), (value, index) => value * first[index]))).toBeLessThan(0.03);
});
