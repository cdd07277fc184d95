import { expect, onTestFinished } from 'vitest';
import { DEFAULT_GEOMETRY } from '../../../hal/model/geometry.ts';
import { VirtualArm } from '../../../hal/virtual/arm.ts';
import { until } from '../../support/until.ts';

export const STRAIGHT = [0, 0, 0, 0, 0, 0, 0, 0];
export const BENT = [0.3, -0.2, 0.4, -0.5, 0.1, 0.25, -0.35, 0.15];
export const FAR = [1.2, -0.6, 0.3, 0, 0, 0, 0, 0];
/** Radians a second at which the move to `FAR` lasts long enough to be interrupted on a loaded machine. */
export const CRAWL = 0.1;

export const never = new AbortController().signal;

/**
 * A driver on a virtual arm, cleared away after the test. A `subject` has:
 * - `make(arm)`, which returns `{ servos, wire?, energised? }`; `energised()` is whether any real servo has torque;
 * - `resolution`, how far from its goal a shaft may end, in radians;
 * - `speed`, in radians a second: as fast as the driver and its virtual device can go.
 */
export function servoBench(subject, geometry = DEFAULT_GEOMETRY) {
  const arm = new VirtualArm(geometry);
  const parts = subject.make(arm);
  const { servos, wire } = parts;
  const faults = [];
  const packets = [];
  const listener = { fault: (error) => faults.push(error), packet: (...packet) => packets.push(packet) };
  onTestFinished(async () => {
    await servos.close();
    wire?.dispose();
  });

  const bench = {
    ...parts,
    arm,
    faults,
    packets,
    connect: () => servos.connect(listener),
    async ready() {
      await bench.connect();
      await servos.enable(arm.jointAngles(), never);
      return bench;
    },
    move: (goal, options = {}) => servos.move(goal, { speed: subject.speed, signal: never, ...options }),
    /** Starts a crawl to `FAR` and waits until it is under way. `ended` resolves to its error, if it has one. */
    async crawl() {
      const abort = new AbortController();
      const ended = bench.move(FAR, { speed: CRAWL, signal: abort.signal }).catch((error) => error);
      await until(() => expect(arm.jointAngles()[0]).toBeGreaterThan(0.02));
      return { abort, ended };
    },
    expectNear(actual, expected) {
      expect(actual).toHaveLength(expected.length);
      const worst = Math.max(...expected.map((angle, joint) => Math.abs(angle - actual[joint])));
      expect(worst, `${actual} is not ${expected}`).toBeLessThanOrEqual(subject.resolution);
    },
    /** Waits until the shafts have stood for long enough that a crawl would show, and returns where. */
    async rest() {
      for (;;) {
        const before = arm.jointAngles();
        await new Promise((resolve) => setTimeout(resolve, 350));
        const after = arm.jointAngles();
        if (after.every((angle, joint) => Math.abs(angle - before[joint]) < 0.01)) return after;
      }
    },
  };
  return bench;
}
