import { describe, expect, test } from 'vitest';
import { uniformGeometry } from '../../../../hal/model/geometry.ts';
import { until } from '../../../support/until.ts';
import { BENT, FAR, never, STRAIGHT, servoBench } from '../bench.ts';
import { lineSubject } from './subject.ts';

const bench = (options?) => servoBench(lineSubject(options));
const sent = (packets, verb) =>
  packets.filter(([direction, line]) => direction === 'sent' && line.includes(verb)).map(([, line]) => line);
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

/** Loses the first `count` frames that match. */
function lose(wire, pattern, count = 1) {
  let left = count;
  wire.glitches.filter = (frame) => !(pattern.test(frame.toString()) && left-- > 0);
}

describe('connecting to a line board', () => {
  test('waits for a board that resets as the port opens, prints garbage and drops the first writes', async () => {
    const { wire, ready, packets, faults } = bench();
    Object.assign(wire.glitches, { resetAtOpenMs: 400, garbageAtOpen: true });
    await ready();
    expect(sent(packets, 'HELLO').length).toBeGreaterThan(1);
    expect(faults).toEqual([]);
  });

  test('says that the baud rate is probably wrong, and frees the port', async () => {
    const { wire, connect } = bench({ settings: { baud: 1_000_000 } });
    // A board at another rate boots and speaks, but never hears a command.
    wire.glitches.resetAtOpenMs = 10;
    await expect(connect()).rejects.toMatchObject(failure('device-timeout', /baud rate is probably wrong/));
    await expect(wire.binding.open({ path: wire.path, baudRate: 9600 })).resolves.toBeDefined();
  });

  test.each([
    ['has too few servos', { joints: 9 }, /drives 8 servos, but the arm has 9 joints/],
    ['belongs to another arm', { settings: { identity: 'left' } }, /is "limber-virtual", not "left"/],
    ['speaks another version', { declared: { version: 2 } }, /Expected version 1 .* "HELLO 2 /],
  ])('refuses a board that %s', async (_, options, message) => {
    await expect(bench(options).connect()).rejects.toMatchObject(failure('device-error', message));
  });

  test.each([
    [3, 8],
    [32, 32],
  ])('drives %i joints on a board with %i servos', async (joints, servos) => {
    const { arm, ready, move, expectNear } = servoBench(lineSubject({ joints }), uniformGeometry(servos));
    await ready();
    await move(Array(joints).fill(-3));
    expectNear(
      arm.jointAngles(),
      Array.from({ length: servos }, (_, servo) => (servo < joints ? -3 : 0)),
    );
  });
});

describe('a line board on a bad bench', () => {
  test("an adapter's echo is not taken for a reply", async () => {
    const { wire, ready, move, arm, expectNear } = bench();
    wire.glitches.echo = true;
    await ready();
    await move(BENT);
    expectNear(arm.jointAngles(), BENT);
  });

  test('a move whose every reply is lost is sent again under the same number', async () => {
    const { wire, move, packets, arm, expectNear } = await bench().ready();
    lose(wire, /STATE (MOVING|ARRIVED)/, 2);
    await move(BENT);
    const [first, second] = sent(packets, 'MOVE');
    expect(second).toBe(first);
    expectNear(arm.jointAngles(), BENT);
  });

  test('a lost arrival report is made up for by the heartbeat', async () => {
    const { wire, move, packets } = await bench().ready();
    lose(wire, /ARRIVED/);
    expect((await move(BENT))[0].outcome).toBe('arrived');
    expect(sent(packets, 'MOVE')).toHaveLength(1);
  });

  test('late replies to one move are not taken for the end of the next', async () => {
    const { wire, move, arm, expectNear, packets, faults } = await bench().ready();
    wire.glitches.late = { chance: 0.5, ms: 150 };
    for (const goal of [BENT, FAR, STRAIGHT, BENT, FAR, STRAIGHT]) {
      await move(goal, { speed: 30 });
      expectNear(arm.jointAngles(), goal);
    }
    expect(sent(packets, 'MOVE').length).toBeGreaterThan(6);
    expect(faults).toEqual([]);
  });

  test.each([
    ['says so', 0],
    ['whose notice is lost', 1],
  ])('a board that browns out, and %s, faults the move and stays off until enabled', async (_, lost) => {
    const { wire, servos, crawl, move, connect, energised, faults } = await bench().ready();
    const { ended } = await crawl();
    lose(wire, /<0 RESET/, lost);
    wire.reboot();
    expect(await ended).toMatchObject(failure('device-rebooted', /power supply of their own/));
    expect(faults).toEqual([await ended]);
    expect(servos.pose()).toBeNull();
    await expect(servos.enable(STRAIGHT, never)).rejects.toMatchObject({ code: 'device-rebooted' });
    await connect();
    await expect(move(BENT)).rejects.toMatchObject(failure('device-error', /torque is off/));
    expect(energised()).toBe(false);
  });

  test('a board that falls silent is a fault, and is left to its watchdog', async () => {
    const { wire, energised, faults } = await bench().ready();
    lose(wire, /^</, Infinity);
    await until(() => expect(faults).toMatchObject([failure('device-timeout', /did not answer PING/)]));
    await until(() => expect(energised()).toBe(false));
    wire.unplug();
  });

  test('a stop goes ahead of a move that is being retransmitted, and voids it', async () => {
    const { wire, servos, move, packets, arm } = await bench().ready();
    lose(wire, /MOVE/, Infinity);
    const moved = move(BENT).catch((error) => error);
    await until(() => expect(sent(packets, 'MOVE')).not.toEqual([]));
    const before = sent(packets, 'MOVE').length;
    const stops = [servos.stop(), servos.stop()];
    expect(packets.at(-1)[1]).toMatch(/STOP/);
    expect(await Promise.all(stops)).toEqual([true, true]);
    wire.glitches.filter = undefined;
    expect(await moved).toMatchObject({ code: 'stopped' });

    const pings = sent(packets, 'PING').length;
    await until(() => expect(sent(packets, 'PING').length).toBeGreaterThan(pings));
    expect(sent(packets, 'MOVE')).toHaveLength(before);
    expect(arm.jointAngles()).toEqual(STRAIGHT);
  });

  test('a board that answers but never ends its move is a fault, not a hang', async () => {
    const { arm, move } = await bench({ declared: { topSpeed: 1 } }).ready();
    arm.jammed.add(0);
    await expect(move(STRAIGHT.with(0, 1))).rejects.toMatchObject(failure('device-timeout', /neither moves nor ends/));
  });
});

describe('the line driver', () => {
  test.each([
    [Number.NaN, /not a number/],
    [3.2, /beyond the servo's travel/],
  ])('moves nothing for an angle of %d', async (angle, message) => {
    const { arm, move } = await bench().ready();
    await expect(move(BENT.with(7, angle))).rejects.toMatchObject(failure('device-error', message));
    expect(arm.jointAngles()).toEqual(STRAIGHT);
  });

  test('halts the other joints as soon as one lags', async () => {
    const { arm, move } = await bench().ready();
    arm.jammed.add(1);
    const outcomes = await move(FAR);
    expect(outcomes.slice(0, 4).map(({ outcome }) => outcome)).toEqual(['halted', 'jammed', 'halted', 'arrived']);
    expect(arm.jointAngles()[0]).toBeLessThan(0.11);
  });

  test('never energises a joint that is fixed in place', async () => {
    const { arm, servos, ready, move, expectNear } = bench({ declared: { feedback: false } });
    arm.turn(4, 0.5);
    servos.retire(4, 0.5);
    await ready();
    await move(BENT);
    expectNear(arm.jointAngles(), BENT.with(4, 0.5));
    expectNear(servos.pose(), BENT.with(4, 0.5));
  });
});
