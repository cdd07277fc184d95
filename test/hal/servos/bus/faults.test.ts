import { describe, expect, test } from 'vitest';
import { Random } from '../../../../base/random.ts';
import { FAMILIES } from '../../../../firmware-protocol/bus/families.ts';
import { INSTRUCTION } from '../../../../firmware-protocol/bus/packet.ts';
import { pause } from '../../../../hal/servos/pacing.ts';
import { useVirtualTime } from '../../../support/virtual-time.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from '../bench.ts';
import { busSubject, DRIVERS } from './subject.ts';

useVirtualTime();

describe.each(DRIVERS)('%s', (driver) => {
  const { codec, registers } = FAMILIES[driver];
  const bench = (settings?, device?) => servoBench(busSubject(driver, settings, device));

  test.each([
    ['echoes what it sends', { echo: true }],
    ['echoes, in pieces', { echo: true, split: true }],
    ['passes one reply in twenty on after its deadline', { late: { chance: 0.05, ms: 150 } }],
  ])('works through an adapter that %s', async (_, glitches) => {
    const { arm, servos, wire, ready, move, faults, expectNear } = bench();
    Object.assign(wire.glitches, glitches);
    await ready();
    for (const goal of [BENT, FAR, STRAIGHT]) {
      const outcomes = await move(goal);
      expectNear(arm.jointAngles(), goal);
      expectNear(
        outcomes.map(({ angle }) => angle),
        goal,
      );
    }
    expect(await servos.stop()).toBe(true);
    expect(faults).toEqual([]);
  });

  test('a late reply is not taken for the answer to the next request', async () => {
    const { bus, servos, wire } = await bench({ baud: 1_000_000 }).ready();
    wire.glitches.late = { chance: 1, ms: 55 };
    const asked = servos.status();
    await pause(10);
    wire.glitches.late = undefined;
    bus.servos[0][0].celsius = 41;
    expect((await asked)[0].celsius).toBe(41);
  });

  test('a wrong reply that passes the checksum causes no fault, no jam and no movement', async () => {
    const { arm, bus, servos, connect, move, faults, expectNear } = bench();
    const random = new Random(1, 'lies');
    let sinceLie = 0;

    const { send } = bus;
    await connect();
    bus.powerOn((frame) => {
      const status = codec.asStatus(codec.decode(frame).packet);
      const lies = ++sinceLie > 40 && random.below(10) === 0;
      if (lies) sinceLie = 0;
      send(lies ? codec.encodeStatus({ ...status, data: status.data.map(() => random.below(256)) }) : frame);
    });
    for (let count = 0; count < 40; count++) {
      const before = arm.jointAngles();
      await servos.enable(STRAIGHT, never);
      expectNear(arm.jointAngles(), before);
      const goal = count % 2 ? BENT : STRAIGHT;
      expect((await move(goal)).every(({ outcome }) => outcome === 'arrived')).toBe(true);
      expect(await servos.stop()).toBe(true);
      expectNear(arm.jointAngles(), goal);
      await servos.disable();
    }
    expect(faults).toEqual([]);
  });

  test('a wrong goal that passes the checksum is put right', async () => {
    const { arm, bus, move, expectNear } = await bench().ready();
    const moving = move(BENT, { speed: 1 });
    await pause(470);
    bus.advance();
    bus.servos[5][0].table.set(registers.goal, 0);
    await moving;
    expectNear(arm.jointAngles(), BENT);
  });

  test('servos that never get their goals are a fault, not a jam', async () => {
    const { wire, move } = await bench().ready();
    wire.glitches.filter = (frame) => codec.decode(frame).packet.instruction !== INSTRUCTION.syncWrite;
    await expect(move(BENT)).rejects.toMatchObject({
      code: 'device-error',
      message: expect.stringMatching(/does not take its goals/),
    });
    wire.glitches.filter = undefined;
  });

  test.each([
    ['the whole bus', ({ wire }) => wire.reboot()],
    ['one servo', ({ bus }) => bus.servos[6][0].reboot()],
  ])('a brown-out of %s under way is a fault, and nothing moves until it is enabled again', async (_, brownOut) => {
    const ready = await bench({ torque: 1 }).ready();
    const { arm, servos, crawl, rest, connect, move, energised, faults, expectNear } = ready;
    const { ended } = await crawl();
    const [before] = arm.jointAngles();
    brownOut(ready);
    expect(await ended).toMatchObject({ code: 'device-rebooted' });
    expect(faults[0]).toMatchObject({ code: 'device-rebooted' });
    await servos.stop();
    const halted = await rest();
    expect(halted[0] - before).toBeLessThan(0.025);
    expect(energised()).toBe(false);
    await expect(move(BENT)).rejects.toThrow(/torque is off/);
    await connect();
    await servos.enable(STRAIGHT, never);
    expectNear(arm.jointAngles(), halted);
  });

  test('a brown-out just before a move is found before the first goal, and one of an idle arm within a second', async () => {
    const { arm, bus, servos, move, faults } = await bench().ready();
    bus.servos[0][0].reboot();
    await expect(move(BENT)).rejects.toThrow(/ID 1 \(joint 0\) has rebooted/);
    expect(arm.jointAngles()).toEqual(STRAIGHT);
    await servos.enable(STRAIGHT, never);
    faults.length = 0;
    bus.servos[7][0].reboot();
    await pause(1000);
    expect(faults).toMatchObject([{ code: 'device-rebooted' }]);
  });

  test('a stop just after a brown-out does not leave the rebooted servo on, at its full torque', async () => {
    const { bus, servos, faults, energised } = await bench().ready();
    bus.servos[5][0].reboot();
    expect(await servos.stop()).toBe(true);
    expect(energised()).toBe(false);
    expect(faults).toMatchObject([{ code: 'device-rebooted' }]);
  });

  test('servos that lose their power behind a live adapter are a fault within a second', async () => {
    const { bus, servos, faults } = await bench().ready();
    for (const [servo] of bus.servos) servo.silent = true;
    await pause(1000);
    expect(faults).toMatchObject([{ code: 'device-timeout', message: expect.stringMatching(/No servo answers/) }]);
    await expect(servos.status()).rejects.toMatchObject({ code: 'device-timeout' });
  });

  test('a warm servo says so and goes on, and a hot one is a fault', async () => {
    const { bus, servos, move } = await bench().ready();
    const [servo] = bus.servos[2];
    servo.celsius = 66;
    await move(BENT);
    const status = await servos.status();
    expect(status.map(({ warm }) => warm).indexOf(true)).toBe(2);
    expect(status[2]).toMatchObject({ celsius: 66, volts: 12 });
    expect(status[2].problem).toBeUndefined();
    servo.celsius = 85;
    await expect(move(STRAIGHT)).rejects.toThrow(/ID 3 \(joint 2\) reports overheating \(85 °C, 12 V\)/);
  });

  test.each(['voltage', 'overheating', 'overload'])(
    'a servo that has latched %s and still answers is named',
    async (error) => {
      const { bus, servos, faults, energised } = await bench().ready();
      bus.servos[4][0].latch(error);
      const status = await servos.status();
      expect(status.filter(({ problem }) => problem)).toEqual([status[4]]);
      expect(status[4].problem).toContain(`ID 5 reports ${error}`);
      await pause(1000);
      expect(faults[0]).toMatchObject({ code: 'servo-error' });
      await expect(servos.enable(STRAIGHT, never)).rejects.toMatchObject({ code: 'servo-error' });
      expect(energised()).toBe(false);
    },
  );

  test('connecting again clears a latched error, except on an STS, whose power must be cycled', async () => {
    const { bus, servos, wire, connect, ready } = await bench().ready();
    bus.servos[4][0].latch('overload');
    await connect();
    expect((await servos.status())[4].problem !== undefined).toBe(driver === 'feetech');
    wire.reboot();
    await ready();
  });

  test('a servo that falls silent is named, and the arm goes on once its joint is retired', async () => {
    const { arm, bus, servos, crawl, connect, ready, move, energised, expectNear } = await bench().ready();
    const { ended } = await crawl();
    Object.assign(bus.servos[3][0], { silent: true }).reboot();
    expect(await ended).toMatchObject({ code: 'device-timeout', message: expect.stringMatching(/ID 4 \(joint 3\)/) });
    expect(await servos.stop()).toBe(false);
    expect(energised()).toBe(false);
    expect((await servos.status()).map(({ problem }) => problem !== undefined).lastIndexOf(true)).toBe(3);
    await expect(connect()).rejects.toThrow(/ID 4 \(joint 3\) does not answer/);

    arm.turn(3, 0.2);
    servos.retire(3, 0.2);
    await ready();
    const outcomes = await move(BENT.with(3, 0.2));
    expect(outcomes[3]).toEqual({ outcome: 'arrived', angle: 0.2 });
    expectNear(arm.jointAngles(), BENT.with(3, 0.2));
    expect((await servos.status())[3]).toEqual({ angle: 0.2 });
  });

  test('retries that were under way do not disturb the next connection', async () => {
    const { bus, servos, connect } = await bench().ready();
    bus.servos[0][0].silent = true;
    const asked = [servos.stop(), servos.status().catch((error) => error.code)];
    await pause(100);
    bus.servos[0][0].silent = false;
    await connect();
    expect(await Promise.all(asked)).toEqual([false, 'device-lost']);
  });

  test('servos that answer only reads work', async () => {
    const { arm, bus, ready, move, expectNear } = bench();
    for (const [{ table }] of bus.servos) table.set(registers.statusLevel, table.get(registers.statusLevel) - 1);
    await ready();
    await move(BENT);
    expectNear(arm.jointAngles(), BENT);
  });

  test('torque that a crashed program left on is released on connecting', async () => {
    const { bus, connect, energised } = bench();
    bus.servos[0][0].table.set(registers.torqueEnable, 1);
    await connect();
    expect(energised()).toBe(false);
  });
});
