import { describe, expect, test } from 'vitest';
import { radians } from '../../../../base/plane.ts';
import { FAMILIES } from '../../../../firmware-protocol/bus/families.ts';
import { INSTRUCTION } from '../../../../firmware-protocol/bus/packet.ts';
import { pause } from '../../../../hal/servos/pacing.ts';
import { useVirtualTime } from '../../../support/virtual-time.ts';
import { STRAIGHT, servoBench } from '../bench.ts';
import { busSubject, DRIVERS } from './subject.ts';

useVirtualTime();

const CURLED = STRAIGHT.map(() => radians(60));

describe.each(DRIVERS.flatMap((driver) => [57_600, 1_000_000].map((baud) => [driver, baud])))(
  '%s at %i baud, behind a 16 ms adapter, with servos that trail their goals',
  (driver, baud) => {
    function ready() {
      const bench = servoBench(busSubject(driver, { baud }));
      Object.assign(bench.wire.glitches, { wireTime: true, late: { chance: 1, ms: 16 } });
      Object.assign(bench.bus.mechanics, { lagMs: 30, deadband: radians(0.7), topSpeed: radians(100) });
      return bench.ready();
    }

    test.each([
      [30, 7],
      [60, 12],
    ])('at %i°/s, the other joints run on by under %i° after a jam', async (speed, most) => {
      const { arm, move, faults } = await ready();
      for (const joint of STRAIGHT.keys()) {
        const moving = move(CURLED, { speed: radians(speed) });
        await pause(600 + 37 * joint);
        const jammedAt = arm.jointAngles()[joint];
        arm.jammed.add(joint);
        const outcomes = await moving;
        expect(outcomes.map(({ outcome }) => outcome === 'jammed')).toEqual(
          STRAIGHT.map((_, other) => other === joint),
        );
        expect(Math.max(...arm.jointAngles()) - jammedAt).toBeLessThan(radians(most));
        arm.jammed.clear();
        expect((await move(STRAIGHT)).every(({ outcome }) => outcome === 'arrived')).toBe(true);
      }
      expect(faults).toEqual([]);
    });

    test('a stop is on the wire within 60 ms, even while a status is being read', async () => {
      const { servos, move, packets } = await ready();
      const writes = () =>
        packets.filter(
          ([, frame]) => FAMILIES[driver].codec.decode(frame).packet.instruction === INSTRUCTION.syncWrite,
        );
      for (let delayMs = 0; delayMs < 150; delayMs += 25) {
        const moving = move(CURLED, { speed: radians(10) }).catch(() => {});
        await pause(400);
        const asked = servos.status();
        await pause(delayMs);
        packets.length = 0;
        const stopped = servos.stop();
        await pause(60);
        expect(writes()).not.toEqual([]);
        expect(await stopped).toBe(true);
        await Promise.all([moving, asked]);
      }
    });
  },
);
