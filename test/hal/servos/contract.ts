import { describe, expect, test } from 'vitest';
import { until } from '../../support/until.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from './bench.ts';

/**
 * What hal/servos/servos.ts promises, and what a driver declares in its `abilities`. `subject` is as `servoBench`
 * takes it, with `instant: true` for a driver whose moves take no time.
 */
export function servoContract(name, subject) {
  const ready = () => servoBench(subject).ready();

  describe(`${name} keeps the servo contract`, () => {
    test('connecting moves nothing and leaves torque off, and enabling causes no jump', async () => {
      const { arm, servos, connect, energised, expectNear } = servoBench(subject);
      for (const [servo, angle] of BENT.entries()) arm.turn(servo, angle);
      await connect();
      expect(arm.jointAngles()).toEqual(BENT);
      if (energised) expect(energised()).toBe(false);
      if (!servos.abilities.feedback) expect(servos.pose()).toBeNull();

      // A driver that can measure must not believe the operator.
      await servos.enable(servos.abilities.feedback ? STRAIGHT : BENT, never);
      if (energised) await until(() => expect(energised()).toBe(true));
      expectNear(arm.jointAngles(), BENT);
      expectNear(servos.pose(), BENT);
    });

    test('a move ends with every joint at its goal, and claims arrival only if it was measured', async () => {
      const { arm, servos, move, expectNear, faults } = await ready();
      for (const goal of [BENT, BENT, STRAIGHT]) {
        const outcomes = await move(goal);
        expectNear(arm.jointAngles(), goal);
        expectNear(servos.pose(), goal);
        expectNear(
          outcomes.map(({ angle }) => angle),
          goal,
        );
        for (const { outcome } of outcomes) expect(outcome).toBe(servos.abilities.feedback ? 'arrived' : 'unknown');
      }
      const status = await servos.status();
      expectNear(
        status.map(({ angle }) => angle),
        STRAIGHT,
      );
      expect(status.filter(({ problem }) => problem)).toEqual([]);
      expect(faults).toEqual([]);
    });

    test('a move or an enable that is already aborted does nothing', async () => {
      const { arm, servos, connect, move, energised, expectNear } = servoBench(subject);
      const reason = new Error('called off');
      await connect();
      await expect(servos.enable(STRAIGHT, AbortSignal.abort(reason))).rejects.toBe(reason);
      if (energised) expect(energised()).toBe(false);
      await servos.enable(STRAIGHT, never);
      await expect(move(BENT, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
      await servos.status();
      expectNear(arm.jointAngles(), STRAIGHT);
    });

    test('a jam is an outcome where it can be seen, and the other joints go on working', async () => {
      const { arm, servos, move, expectNear, faults } = await ready();
      arm.jammed.add(3);
      const outcomes = await move(BENT, { speed: Math.min(subject.speed, 1) });
      const jammed = outcomes.flatMap(({ outcome }, joint) => (outcome === 'jammed' ? [joint] : []));
      expect(jammed).toEqual(servos.abilities.feedback ? [3] : []);
      if (servos.abilities.feedback) {
        expectNear(
          outcomes.map(({ angle }) => angle),
          arm.jointAngles(),
        );
        // Freed, a servo that was still straining would leap to its old goal.
        arm.jammed.clear();
        await servos.status();
        expect(Math.abs(arm.jointAngles()[3])).toBeLessThanOrEqual(subject.resolution);
        arm.jammed.add(3);
      }
      await move(BENT.with(3, 0));
      expectNear(arm.jointAngles(), BENT.with(3, 0));
      expect(faults).toEqual([]);
    });

    test('disabling and closing release the servos, and may be repeated', async () => {
      const { servos, energised } = await ready();
      const released = () => energised && until(() => expect(energised()).toBe(false));
      await servos.disable();
      await servos.disable();
      await released();
      if (!servos.abilities.feedback) expect(servos.pose()).toBeNull();
      await servos.enable(STRAIGHT, never);
      await servos.close();
      await released();
      await expect(servos.close()).resolves.toBeUndefined();
    });

    if (subject.instant) return;

    test('joints move together, no faster than asked, and the pose follows them', async () => {
      const { arm, servos, move } = await ready();
      const speed = 2;
      const started = performance.now();
      const seen = [];
      const watch = setInterval(() => seen.push(arm.jointAngles()), 10);
      await move(FAR, { speed }).finally(() => clearInterval(watch));
      expect(performance.now() - started).toBeGreaterThan((0.9 * 1000 * FAR[0]) / speed);
      for (const angles of seen) expect(Math.abs(angles[1] - (angles[0] * FAR[1]) / FAR[0])).toBeLessThan(0.1);

      const abort = new AbortController();
      const back = move(STRAIGHT, { speed: 0.1, signal: abort.signal }).catch(() => {});
      await until(() => expect(servos.pose()[0]).toBeLessThan(FAR[0] - 0.02));
      expect(servos.pose()[0]).toBeGreaterThan(0.1);
      expect(await servos.status()).toHaveLength(FAR.length);
      abort.abort();
      await back;
    });

    test('a stop cuts a move short and holds, and a later move works', async () => {
      const { arm, servos, crawl, rest, move, energised, expectNear, faults } = await ready();
      const { abort, ended } = await crawl();
      abort.abort(new Error('emergency'));
      expect(await servos.stop()).toBe(servos.abilities.confirmedStop);
      expect(await ended).toBe(abort.signal.reason);
      expect((await rest())[0]).toBeLessThan(FAR[0] / 2);
      if (energised) expect(energised()).toBe(true);

      await move(BENT);
      expectNear(arm.jointAngles(), BENT);
      expect(faults).toEqual([]);
    });
  });
}
