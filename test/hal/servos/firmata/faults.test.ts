import { expect, test } from 'vitest';
import { radians } from '../../../../base/plane.ts';
import { Random } from '../../../../base/random.ts';
import { uniformGeometry } from '../../../../hal/model/geometry.ts';
import { pause } from '../../../../hal/servos/pacing.ts';
import { useVirtualTime } from '../../../support/virtual-time.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from '../bench.ts';
import { firmataSubject } from './subject.ts';

useVirtualTime();

const bench = (settings?, device?) => servoBench(firmataSubject(settings, device));
const attachedPins = (packets) =>
  packets.filter(([, frame]) => frame[0] === 0xf0 && frame[1] === 0x70).map(([, frame]) => frame[2]);

test('a board that resets as the port opens, prints garbage and is deaf for 4 s is waited for', async () => {
  const { arm, wire, ready, move, expectNear } = bench();
  Object.assign(wire.glitches, { resetAtOpenMs: 4000, garbageAtOpen: true });
  await ready();
  await move(BENT);
  expectNear(arm.jointAngles(), BENT);
});

test('the wrong baud rate is named', async () => {
  await expect(bench({}, { baud: 115_200 }).connect()).rejects.toMatchObject({
    code: 'device-timeout',
    message: expect.stringMatching(/StandardFirmata .* baud rate/),
  });
});

test('no servo is attached before enabling; then one at a time, each with its rest pulse in the same write', async () => {
  const { arm, servos, connect, packets, expectNear } = bench();
  for (const [servo, angle] of BENT.entries()) arm.turn(servo, angle);
  await connect();
  await servos.status();
  await servos.stop();
  expect(attachedPins(packets)).toEqual([]);
  const enabling = servos.enable(BENT, never);
  await pause(150);
  expect(attachedPins(packets)).toEqual([2, 3]);
  await enabling;
  expectNear(arm.jointAngles(), BENT);
});

test('a stop during enabling leaves every servo limp', async () => {
  const { servos, connect, energised } = bench();
  await connect();
  const enabling = servos.enable(STRAIGHT, never).catch((error) => error);
  await pause(150);
  expect(await servos.stop()).toBe(true);
  expect(await enabling).toMatchObject({ code: 'stopped' });
  expect(energised()).toBe(false);
});

test.each(['moving', 'idle'])('a board that browns out while %s is a fault, and its pose is unknown', async (when) => {
  const { servos, wire, crawl, move, faults, energised } = await bench().ready();
  const under = when === 'moving' && (await crawl());
  wire.reboot();
  await pause(500);
  expect(faults).toMatchObject([{ code: 'device-rebooted' }]);
  if (under) expect(await under.ended).toBe(faults[0]);
  expect(servos.pose()).toBeNull();
  await expect(move(BENT)).rejects.toThrow(/torque is off/);
  expect(energised()).toBe(false);
});

test('a board that falls silent is a fault within a second', async () => {
  const { wire, faults } = await bench().ready();
  wire.glitches.drop = 1;
  await pause(1000);
  expect(faults).toMatchObject([{ code: 'device-timeout' }]);
});

test('lost and late messages are made good, so that each move ends where it should', async () => {
  const { arm, wire, move, faults, expectNear } = await bench().ready();
  Object.assign(wire.glitches, { drop: 0.01, late: { chance: 0.01, ms: 300 } });
  for (let count = 0; count < 100; count++) {
    const goal = count % 2 ? BENT : STRAIGHT;
    await move(goal);
    expectNear(arm.jointAngles(), goal);
  }
  expect(faults).toEqual([]);
});

test('a last step that is corrupted on its way is seen in the read-back and sent again', async () => {
  const { arm, wire, move, expectNear } = await bench().ready();
  let spoilt = 0;
  wire.glitches.filter = (frame) => {
    const isLastStep = frame[0] === 0xe2 && frame[1] + 128 * frame[2] === 1672;
    if (isLastStep && spoilt++ === 0) frame[2] ^= 1;
    return true;
  };
  await move(BENT);
  expect(spoilt).toBe(2);
  expectNear(arm.jointAngles(), BENT);
});

test('noise and mutated messages from the board crash nothing, and the next answer is heard', async () => {
  const { servos, wire, connect } = bench();
  await connect();
  const random = new Random(1, 'fuzz');
  for (let round = 0; round < 5000; round++) {
    const data = Array.from({ length: random.below(12) }, () => random.below(random.below(20) ? 128 : 256));
    wire.device.send(Uint8Array.of(0xf0, 0x60 + random.below(32), ...data, 0xf7, random.below(256), ...data));
    if (round % 100 === 0) expect(await servos.status()).toHaveLength(8);
  }
});

test('a move goes no faster than the servos can, since its arrival is timed', async () => {
  const { arm, move, expectNear } = await bench({ topSpeed: 30 }).ready();
  await move(FAR, { speed: 100 });
  expectNear(arm.jointAngles(), FAR);
});

test('the travel ends at 544 µs, below which the board would read degrees', async () => {
  const { arm, servos, move } = await bench({ pulses: [500, 2500], sweep: 300 }).ready();
  expect(servos.travel[0].min).toBeCloseTo(radians(-143.4));
  expect(servos.travel[0].max).toBeCloseTo(radians(150));
  for (const angle of [radians(-145), Number.NaN]) await expect(move(BENT.with(7, angle))).rejects.toThrow(/pin 9/);
  expect(arm.jointAngles()).toEqual(STRAIGHT);
});

test('a pin that cannot drive a servo is named, and so is one more servo than the board can drive', async () => {
  await expect(bench({ pins: [1, 3, 4, 5, 6, 7, 8, 9] }).connect()).rejects.toThrow(/Joint 0 is on pin 1/);
  const long = servoBench(firmataSubject(), uniformGeometry(13));
  await expect(long.ready()).rejects.toThrow(/pin 14.*Max servos attached/);
  expect(long.energised()).toBe(false);
});

test('pins beyond 15 work, and a retired joint gets no pulses', async () => {
  const { arm, servos, ready, move, packets, expectNear } = bench({ pins: [22, 23, 24, 25, 26, 27, 28, 29] });
  servos.retire(3, 0);
  await ready();
  await move(BENT);
  expectNear(arm.jointAngles(), BENT.with(3, 0));
  expect(attachedPins(packets)).toEqual([22, 23, 24, 26, 27, 28, 29]);
});
