import { describe, expect, test, vi } from 'vitest';
import { radians } from '../../../../base/plane.ts';
import { dynamixel2 } from '../../../../firmware-protocol/bus/dynamixel2.ts';
import { FAMILIES } from '../../../../firmware-protocol/bus/families.ts';
import { feetech } from '../../../../firmware-protocol/bus/feetech.ts';
import { INSTRUCTION } from '../../../../firmware-protocol/bus/packet.ts';
import { uniformGeometry } from '../../../../hal/model/geometry.ts';
import { pause } from '../../../../hal/servos/pacing.ts';
import { useVirtualTime } from '../../../support/virtual-time.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from '../bench.ts';
import { busSubject, DRIVERS } from './subject.ts';

useVirtualTime();

const outcomesOf = (outcomes) => outcomes.map(({ outcome }) => outcome);
const ALL_ARRIVED = Array(8).fill('arrived');
const PAIRED = { ids: [[1, 2], 3, 4, 5, 6, 7, 8, 9] };

describe.each(DRIVERS)('%s', (driver) => {
  const { codec, registers, fullTorque } = FAMILIES[driver];
  const bench = (settings?, device?) => servoBench(busSubject(driver, settings, device));
  const hardestPush = ({ bus }) => {
    bus.advance();
    return Math.max(...bus.servos.flat().map(({ load }) => load));
  };

  test('all goals go in one packet, and no stored setting is ever written', async () => {
    const { ready, move, servos, packets } = bench();
    await ready();
    await move(BENT);
    await servos.close();
    const sent = packets.filter(([direction]) => direction === 'sent').map(([, frame]) => codec.decode(frame).packet);
    const writes = sent.filter(({ instruction }) => ![INSTRUCTION.read, INSTRUCTION.syncRead].includes(instruction));
    expect(writes.length).toBeGreaterThan(5);
    for (const { instruction, parameters } of writes) {
      expect(instruction).toBe(INSTRUCTION.syncWrite);
      expect(parameters[0]).toBeGreaterThanOrEqual(registers.torqueEnable.address);
      expect(parameters.length).toBe(2 * codec.width + 8 * (1 + parameters[codec.width]));
    }
  });

  test('torque is limited to 30% by default', async () => {
    const { bus } = await bench().ready();
    for (const [servo] of bus.servos) expect(servo.table.get(registers.torqueLimit) / fullTorque).toBeCloseTo(0.3, 2);
  });

  test('torque comes on where a hand has left the arm, not at the stale goal', async () => {
    const { arm, servos, move, expectNear } = await bench().ready();
    await move(FAR);
    await servos.disable();
    for (const [servo, angle] of BENT.entries()) arm.turn(servo, angle);
    await servos.enable(STRAIGHT, never);
    await pause(1000);
    expectNear(arm.jointAngles(), BENT);
  });

  test('a jam in mid-move halts the others within a few degrees, and the jammed servo stops pushing', async () => {
    const ready = await bench().ready();
    const { arm, move, faults } = ready;
    const moving = move([1.5, 1.5, 0, 0, 0, 0, 0, 0], { speed: radians(60) });
    await pause(500);
    const [jammedAt] = arm.jointAngles();
    arm.jammed.add(0);
    const outcomes = await moving;
    expect(outcomesOf(outcomes).slice(0, 3)).toEqual(['jammed', 'halted', 'arrived']);
    expect(outcomes[0].angle).toBeCloseTo(jammedAt, 2);
    expect(arm.jointAngles()[1] - jammedAt).toBeLessThan(radians(10));
    expect(hardestPush(ready)).toBeLessThan(0.01);
    expect(faults).toEqual([]);
  });

  test('a joint that jams just short of its goal has arrived, says where, and does not strain', async () => {
    const ready = await bench().ready();
    ready.arm.jammed.add(2);
    const outcomes = await ready.move(BENT.with(2, radians(2)));
    expect(outcomes[2]).toEqual({ outcome: 'arrived', angle: 0 });
    expect(hardestPush(ready)).toBeLessThan(0.01);
  });

  test.each([
    ['trail their goals by 150 ms', { lagMs: 150 }],
    ['stop 2.5° short', { deadband: radians(2.5), lagMs: 40 }],
    ['manage a tenth of the speed', { topSpeed: radians(18) }],
  ])('servos that %s are not jammed, and are waited for', async (_, mechanics) => {
    const { arm, bus, move, expectNear } = await bench().ready();
    Object.assign(bus.mechanics, mechanics);
    const outcomes = await move(FAR, { speed: radians(180) });
    expect(outcomesOf(outcomes)).toEqual(ALL_ARRIVED);
    await pause(1000);
    const rested = arm.jointAngles();
    expect(rested[0]).toBeGreaterThan(FAR[0] - radians(3));
    for (const [joint, { angle }] of outcomes.entries())
      expect(Math.abs(angle - rested[joint])).toBeLessThan(radians(0.7));
    if (!mechanics.deadband) expectNear(rested, FAR);
  });

  test('a host that keeps stalling, past the watchdog too, only makes the move take longer', async () => {
    const { arm, move, faults, expectNear } = await bench().ready();
    const now = performance.now.bind(performance);
    let stalledMs = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + stalledMs);
    const stalls = setInterval(() => {
      stalledMs += 700;
    }, 170);
    const outcomes = await move(FAR, { speed: radians(30) }).finally(() => clearInterval(stalls));
    expect(stalledMs).toBeGreaterThan(3000);
    expect(outcomesOf(outcomes)).toEqual(ALL_ARRIVED);
    expectNear(arm.jointAngles(), FAR);
    expect(faults).toEqual([]);
    clock.mockRestore();
  });

  test.each([16, 60])('behind an adapter that holds replies for %i ms, only a real jam is one', async (ms) => {
    const { arm, wire, ready, move, expectNear } = bench();
    wire.glitches.late = { chance: 1, ms };
    await ready();
    expect(outcomesOf(await move(FAR, { speed: 1 }))).toEqual(ALL_ARRIVED);
    expectNear(arm.jointAngles(), FAR);
    arm.jammed.add(0);
    expect(outcomesOf(await move(STRAIGHT, { speed: 1 })).lastIndexOf('jammed')).toBe(0);
  });

  test('a dead host leaves an arm that has gone at most 80 ms further', async () => {
    const { arm, wire, move } = await bench().ready();
    const moving = move(FAR, { speed: 1 }).catch(() => {});
    await pause(300);
    const [before] = arm.jointAngles();
    wire.unplug();
    await moving;
    await pause(2000);
    expect(arm.jointAngles()[0] - before).toBeLessThan(0.085);
  });

  test('a stop reaches the wire ahead of a queued status, and is repeated until it is read back', async () => {
    const { arm, servos, wire, move, packets } = await bench().ready();
    const moving = move(FAR, { speed: 1 }).catch((error) => error);
    await pause(305);
    let lost = 0;
    wire.glitches.filter = (frame) => codec.decode(frame).packet.instruction !== INSTRUCTION.syncWrite || ++lost > 2;
    const [before] = arm.jointAngles();
    const asked = [servos.status(), servos.status()];
    packets.length = 0;
    expect(await servos.stop()).toBe(true);
    const [, first] = packets.find(([direction]) => direction === 'sent');
    expect(codec.decode(first).packet.instruction).toBe(INSTRUCTION.syncWrite);
    expect(lost).toBe(3);
    expect(await moving).toMatchObject({ code: 'stopped' });
    await Promise.all(asked);
    await pause(1000);
    expect(Math.abs(arm.jointAngles()[0] - before)).toBeLessThan(0.02);
  });

  test('a stop that comes before a jam is seen does not leave the jammed servo pushing', async () => {
    const ready = await bench().ready();
    ready.arm.jammed.add(0);
    const moving = ready.move(FAR, { speed: 1 }).catch(() => {});
    await pause(200);
    expect(hardestPush(ready)).toBeGreaterThan(0.1);
    expect(await ready.servos.stop()).toBe(true);
    await moving;
    expect(hardestPush(ready)).toBeLessThan(0.06);
  });

  test('a stop is confirmed and does not turn torque on, before or while it is disabled', async () => {
    const { servos, connect, energised } = bench();
    await connect();
    expect(await servos.stop()).toBe(true);
    expect(energised()).toBe(false);
    await servos.enable(STRAIGHT, never);
    const [, confirmed] = await Promise.all([servos.status(), servos.stop(), servos.disable()]);
    expect(confirmed).toBe(true);
    expect(energised()).toBe(false);
  });

  test('a mirrored pair whose horns sit 4° apart turns without fighting', async () => {
    const pair = bench(PAIRED);
    pair.bus.servos[0][1].horn = radians(4);
    await pair.ready();
    await pair.move(FAR);
    pair.expectNear(pair.arm.jointAngles(), FAR);
    expect(hardestPush(pair)).toBeLessThan(0.02);
  });

  test('a pair that does not mirror is refused before any torque', async () => {
    const { bus, connect, energised } = bench(PAIRED);
    bus.servos[0][1].horn = radians(90);
    await expect(connect()).rejects.toThrow(/ID 2 \(joint 0\) is at 90°, but mirroring ID 1 means 0°/);
    expect(energised()).toBe(false);
  });

  test("a goal beyond the encoder's wrap or the servo's own limits moves nothing", async () => {
    const { arm, bus, servos, ready, move } = bench();
    bus.servos[1][0].table.set(registers.minPosition, 1024);
    await ready();
    expect(servos.travel[1].min).toBeCloseTo(radians(-89));
    for (const goal of [BENT.with(1, radians(-95)), BENT.with(3, radians(185)), BENT.with(0, Number.NaN)]) {
      await expect(move(goal)).rejects.toThrow(/beyond its travel/);
    }
    expect(arm.jointAngles()).toEqual(STRAIGHT);
  });

  test('a servo that rests outside its own limits is not switched on, since it would leap inside them', async () => {
    const { arm, bus, ready, energised } = bench();
    bus.servos[1][0].table.set(registers.minPosition, 1024);
    arm.turn(1, radians(-120));
    await expect(ready()).rejects.toThrow(/ID 2 \(joint 1\) is at -120°, outside -90° to 180°/);
    expect(energised()).toBe(false);
  });

  test('an arm of 32 joints moves, although its goals need two packets', async () => {
    const { arm, move, expectNear } = await servoBench(busSubject(driver), uniformGeometry(32)).ready();
    const goal = Array.from({ length: 32 }, (_, joint) => Math.sin(joint) / 4);
    await move(goal);
    expectNear(arm.jointAngles(), goal);
  });
});

test.each([
  ['dynamixel1', 320, [1]],
  ['dynamixel2', 1020, [0]],
  ['dynamixel2', 1020, [1]],
  ['dynamixel2', 1020, [0, 1]],
])('%s: a pair of model %i, of which %j are set to reverse, does not fight', async (driver, model, reversed) => {
  const { arm, bus, ready, move } = servoBench(busSubject(driver, PAIRED, { models: [model] }));
  const [pair] = bus.servos;
  for (const index of reversed) pair[index].table.set(dynamixel2.registers.driveMode, 1);
  pair[1].horn = radians(4);
  await ready();
  expect(outcomesOf(await move(FAR))).toEqual(ALL_ARRIVED);
  expect(Math.abs(arm.jointAngles()[0])).toBeCloseTo(FAR[0], 2);
  expect(Math.max(...pair.map(({ load }) => load))).toBeLessThan(0.02);
});

test.each(['dynamixel2', 'feetech'])('%s: a slow ramp that another program has left is cleared', async (driver) => {
  const { acceleration } = FAMILIES[driver].registers;
  const { bus, ready } = servoBench(busSubject(driver));
  const [{ table }] = bus.servos[2];
  table.set(acceleration, 1);
  await ready();
  expect(table.get(acceleration)).toBe(0);
});

test("Protocol 2.0's watchdog is fed while the arm idles, and trips once the host is gone", async () => {
  const { bus, wire } = await servoBench(busSubject('dynamixel2')).ready();
  const watchdogs = () => {
    bus.advance();
    return bus.servos.map(([servo]) => servo.table.get(dynamixel2.registers.watchdog));
  };
  await pause(5000);
  expect(watchdogs()).toEqual(Array(8).fill(25));
  wire.unplug();
  await pause(600);
  expect(watchdogs()).toEqual(Array(8).fill(-1));
});

test.each([
  ['firmware that is older than the watchdog', dynamixel2.registers.firmware, 37],
  ['a homing offset', dynamixel2.registers.homingOffset, 100],
])('a servo with %s gets no watchdog, and that is declared', async (_, register, value) => {
  const { bus, servos, ready } = servoBench(busSubject('dynamixel2'));
  const [{ table }] = bus.servos[4];
  table.set(register, value);
  await ready();
  expect(table.get(dynamixel2.registers.watchdog)).toBe(0);
  expect(servos.abilities.watchdog).toBe(false);
});

test('an X servo that was turned a whole turn by hand is read and held within one turn', async () => {
  const { arm, servos, ready } = servoBench(busSubject('dynamixel2'));
  arm.turn(1, 2 * Math.PI + 0.5);
  await ready();
  await pause(1000);
  expect(servos.pose()[1]).toBeCloseTo(0.5, 2);
  expect(arm.jointAngles()[1]).toBeCloseTo(2 * Math.PI + 0.5, 2);
});

test('a homing offset moves the wrap, and the travel ends there, so that nothing goes the long way round', async () => {
  const { arm, bus, servos, connect, ready, energised } = servoBench(busSubject('dynamixel2'));
  bus.servos[0][0].table.set(dynamixel2.registers.homingOffset, -512);
  await connect();
  expect(servos.travel[0].max).toBeCloseTo(radians(134), 2);
  arm.turn(0, radians(190));
  await expect(ready()).rejects.toThrow(/is at -215°, outside -180° to 135°/);
  expect(energised()).toBe(false);
});

test('an STS servo that counts speed in its coarse unit is not driven 50 times too fast', async () => {
  const { bus, ready, move } = servoBench(busSubject('feetech'));
  const [[coarse], [fine]] = bus.servos;
  coarse.table.set(feetech.registers.phase, 0);
  await ready();
  await move([1, 1, 0, 0, 0, 0, 0, 0], { speed: 1 });
  expect(coarse.speedLimit).toBeCloseTo(1.07, 2);
  expect(fine.speedLimit).toBe(coarse.speedLimit);
});
