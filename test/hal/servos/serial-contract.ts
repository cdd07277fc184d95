import { describe, expect, test } from 'vitest';
import { Random } from '../../../base/random.ts';
import { until } from '../../support/until.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from './bench.ts';

/**
 * What goes wrong between any serial driver and its device. `subject` is as `servoBench` takes it, with a `wire` and
 * `energised`, and with `checksummed: true` if its protocol can tell a corrupt frame.
 */
export function serialContract(name, subject) {
  const ready = () => servoBench(subject).ready();

  describe(`${name} on a bad bench`, () => {
    test.each([
      ['prints garbage when the port opens', { garbageAtOpen: true }],
      ['splits and merges frames', { split: true, merge: true }],
      ['takes its wire time, behind a 16 ms adapter', { wireTime: true, late: { chance: 1, ms: 16 } }],
    ])('works with a device that %s', async (_, glitches) => {
      const bench = servoBench(subject);
      Object.assign(bench.wire.glitches, glitches);
      await bench.ready();
      await bench.move(BENT);
      await until(() => bench.expectNear(bench.arm.jointAngles(), BENT));
      expect(bench.faults).toEqual([]);
      expect(new Set(bench.packets.map(([direction]) => direction))).toEqual(new Set(['sent', 'received']));
    });

    test.each([
      ['busy', /busy/],
      ['notPermitted', /dialout/],
    ])('says that the port is %s, and connects once that is fixed', async (glitch, advice) => {
      const { wire, connect } = servoBench(subject);
      wire.glitches[glitch] = true;
      await expect(connect()).rejects.toMatchObject({
        code: 'port-unavailable',
        message: expect.stringMatching(advice),
      });
      wire.glitches[glitch] = false;
      await connect();
    });

    test('a cable pulled during a move faults, leaves a still arm, and is found again under its new name', async () => {
      const { arm, servos, wire, crawl, rest, connect, move, faults, expectNear } = await ready();
      const { ended } = await crawl();
      wire.unplug();
      expect(await ended).toMatchObject({ code: 'device-lost' });
      expect(faults[0]).toMatchObject({ code: 'device-lost' });
      expect(await servos.stop()).toBe(false);
      // By the device's watchdog, or because the host had sent only a small step.
      const halted = await rest();
      expect(halted[0]).toBeLessThan(FAR[0] * 0.75);

      await expect(connect()).rejects.toMatchObject({ code: 'port-unavailable' });
      wire.replug();
      await connect();
      expectNear(arm.jointAngles(), halted);
      await servos.enable(halted, never);
      await move(BENT);
      await until(() => expectNear(arm.jointAngles(), BENT));
    });

    test('a cable pulled from an idle arm is noticed', async () => {
      const { wire, faults } = await ready();
      wire.unplug();
      await until(() => expect(faults[0]).toMatchObject({ code: 'device-lost' }));
    });

    test('a stop that never reaches the device is not reported as done', async () => {
      const { servos, wire, crawl } = await ready();
      const { abort } = await crawl();
      wire.glitches.filter = (_, direction) => direction === 'to-host';
      abort.abort();
      expect(await servos.stop()).toBe(false);
      wire.glitches.filter = undefined;
    });

    if (!subject.checksummed) return;

    test('1,000 moves with 1% of frames corrupted and 1% lost, both ways, all end where they should', async () => {
      const { arm, wire, move, faults, expectNear } = await ready();
      Object.assign(wire.glitches, { corrupt: 0.01, drop: 0.01 });
      const random = new Random(1);
      const turn = arm.turn.bind(arm);
      let [from, goal] = [STRAIGHT, STRAIGHT];
      let strayed = 0;
      arm.turn = (servo, angle) => {
        const [low, high] = [Math.min(from[servo], goal[servo]), Math.max(from[servo], goal[servo])];
        strayed = Math.max(strayed, low - angle, angle - high);
        return turn(servo, angle);
      };
      for (let count = 0; count < 1000; count++) {
        [from, goal] = [goal, goal.map(() => random.uniform(-0.03, 0.03))];
        await move(goal);
        expectNear(arm.jointAngles(), goal);
      }
      expect(strayed).toBeLessThanOrEqual(subject.resolution);
      expect(faults).toEqual([]);
    });
  });
}
