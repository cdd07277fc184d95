import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pacer, pause } from '../../../hal/servos/pacing.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const after = (ms, pacer, waiting?) => {
  vi.advanceTimersByTime(ms);
  return pacer.step(waiting);
};

test('steps follow the straight line at the speed of the furthest joint, and end exactly at the goal', () => {
  const pacer = new Pacer([0, 1], [1, 0.5], 10);
  expect(after(25, pacer)).toEqual([0.25, 0.875]);
  for (let step = 0; step < 2; step++) after(25, pacer);
  expect(pacer.done).toBe(false);
  expect(after(30, pacer)).toEqual([1, 0.5]);
  expect(pacer.done).toBe(true);
});

test('a stalled host does not catch up with a leap, and a waiting one does not advance', () => {
  const pacer = new Pacer([0], [1], 1);
  expect(after(5000, pacer)).toEqual([0.04]);
  expect(after(20, pacer, true)).toEqual([0.04]);
});

test("a pause ends with its signal's reason", async () => {
  const abort = new AbortController();
  const paused = pause(1000, abort.signal);
  abort.abort('why');
  await expect(paused).rejects.toBe('why');
  expect(vi.getTimerCount()).toBe(0);
});
