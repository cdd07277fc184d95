import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { degrees, distance, radians } from '../../base/plane.ts';
import { formatDamage, parseDamage } from '../../hal/model/damage.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { tipPosition } from '../../hal/model/kinematics.ts';
import { roomWarnings } from '../../hal/model/room.ts';
import { reservePort } from '../../hal/rig/reservation.ts';
import { scratch } from '../support/cli.ts';
import { enabledRig, errorCode, QUICK } from '../support/rigs.ts';
import { until } from '../support/until.ts';

const straight = Array(8).fill(0.5);
const swung = straight.with(0, 1);
const SLOW = { ...QUICK, speed: 5 };
const shown = (bench) => bench.arm.jointAngles().map((angle) => Math.round(degrees(angle)) + 0);
const underWay = (bench) => until(() => expect(bench.arm.jointAngles()[0]).toBeGreaterThan(0.002));
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('a trial', () => {
  it('goes through calibration and injected damage, and reports what was sent and seen', async () => {
    const joints = straight.map((_, joint) => ({ zero: 3 * joint, direction: joint % 2 ? -1 : 1, scale: 1.1 }));
    const { rig } = await enabledRig('mock-serial', { ...QUICK, joints });
    await rig.setDamage(parseDamage('offset:1:20,gain:0:0.5'));
    const { sent, position } = await rig.claim('a test').execute(swung);
    const expected = [45, 20, 0, 0, 0, 0, 0, 0].map(radians);
    expect(sent).toEqual(expected);
    expect(distance(position, tipPosition(DEFAULT_GEOMETRY, expected))).toBeLessThan(0.005);
  });

  it('moves nothing if it is refused, malformed, or its intent cannot be recorded', async () => {
    const { rig, bench } = await enabledRig('sim', { guard: true });
    const arm = rig.claim('a test');
    await expect(arm.execute(Array(8).fill(1))).rejects.toMatchObject(errorCode('refused'));
    for (const bad of [swung.slice(1), swung.with(3, Number.NaN), swung.with(3, 1.1)]) {
      await expect(arm.execute(bad)).rejects.toMatchObject(errorCode('bad-input'));
    }
    await expect(arm.execute(swung, { beforeMove: () => Promise.reject(new Error('disk full')) })).rejects.toThrow(
      'disk full',
    );
    expect([shown(bench), rig.state]).toEqual([Array(8).fill(0), 'ready']);
  });

  it('goes on around a joint that jams, and tries that joint again for the next owner', async () => {
    const { rig, bench } = await enabledRig('mock-serial', { ...QUICK, speed: 300 });
    bench.arm.jammed.add(2);
    const told = once(rig, 'jam');
    const arm = rig.claim('a test');
    const { jams, position } = await arm.execute(swung.with(2, 0.75));
    expect([await told, jams, shown(bench)]).toEqual([[2, 0], [{ joint: 2, angle: 0 }], [90, 0, 0, 0, 0, 0, 0, 0]]);
    expect(position.x).toBeCloseTo(0.62, 2);
    arm.release();
    bench.arm.jammed.clear();
    expect((await rig.claim('the next').execute(swung.with(2, 0.75))).jams).toEqual([]);
    expect(shown(bench)[2]).toBe(45);
  });

  it('is refused while the frame is unknown', async () => {
    const { rig } = await enabledRig('mock-serial', { frame: undefined });
    await expect(rig.claim('a test').execute(swung)).rejects.toThrow(/neither registered nor declared/);
  });

  it('halts where it is when cancelled, and leaves the rig ready', async () => {
    const { rig, bench } = await enabledRig('mock-serial', SLOW);
    const cancel = new AbortController();
    const trial = failure(rig.claim('a test').execute(swung, { signal: cancel.signal }));
    await underWay(bench);
    cancel.abort(new Error('enough'));
    expect([(await trial).message, rig.state]).toEqual(['enough', 'ready']);
    const halted = bench.arm.jointAngles();
    await rig.health();
    expect(bench.arm.jointAngles()).toEqual(halted);
  });
});

describe('the emergency stop', () => {
  it('cuts a move short, voids what waits, and latches until reset and enable', async () => {
    const { rig, bench } = await enabledRig('mock-serial', SLOW);
    const arm = rig.claim('a run', { allowsDamage: true });
    const waiting = [failure(arm.execute(swung)), failure(rig.lock(1, 0.3)), failure(arm.execute(straight))];
    await underWay(bench);
    expect(await rig.stop()).toBe(true);
    expect(await Promise.all(waiting)).toMatchObject(Array(3).fill(errorCode('stopped')));
    expect([rig.state, rig.damage]).toEqual(['stopped', []]);
    await expect(rig.enable()).rejects.toMatchObject(errorCode('stopped'));
    await rig.disable();
    expect(rig.state).toBe('stopped');

    await rig.reset();
    expect(() => rig.claim('too early')).toThrow(/disabled/);
    arm.release();
    await rig.enable();
    await expect(arm.execute(swung)).rejects.toBeDefined();
    expect(shown(bench)[0]).toBeLessThan(45);
  });

  it('reaches the servos before a listener can throw, and before the cut trial is heard of', async () => {
    const { rig, bench } = await enabledRig('mock-serial', SLOW);
    const events = [];
    const trial = rig
      .claim('a run')
      .execute(swung)
      .catch(() => events.push('heard'));
    await underWay(bench);
    bench.wires.servos.glitches.filter = (frame) => !frame.includes('STOP') || events.push('on the wire') > 0;
    rig.once('change', () => expect.unreachable());
    expect(() => rig.stop()).toThrow();
    await trial;
    expect([events[0], events.at(-1)]).toEqual(['on the wire', 'heard']);
  });

  it('is not cleared by a reset that was asked for before it', async () => {
    const { rig } = await enabledRig('mock-serial', QUICK);
    await rig.stop();
    const reset = failure(rig.reset());
    await rig.stop();
    expect([(await reset).code, rig.state]).toEqual(['stopped', 'stopped']);
  });

  it('latches even when the device cannot confirm it', async () => {
    const { rig, bench } = await enabledRig('mock-serial', QUICK);
    bench.wires.servos.unplug();
    expect([await rig.stop(), rig.state]).toEqual([false, 'stopped']);
  });
});

describe('a hardware fault', () => {
  it.each(['servos', 'tracker'])(
    'of the %s latches, and a reset finds the device again but leaves torque off',
    async (device) => {
      const { rig, bench } = await enabledRig('mock-serial', QUICK);
      bench.wires[device].unplug();
      await until(() => expect(rig.state).toBe('faulted'));
      await expect(rig.reset()).rejects.toBeDefined();
      expect(rig.state).toBe('faulted');
      bench.wires[device].replug();
      await rig.reset();
      expect(rig.state).toBe('disabled');
      await rig.enable();
      expect((await rig.claim('a test').execute(swung)).position.x).toBeCloseTo(0.62, 2);
    },
  );
});

describe('ownership', () => {
  it('tells a second user who has the arm', async () => {
    const { rig } = await enabledRig();
    const arm = rig.claim('the first');
    expect(() => rig.claim('the second')).toThrow(/busy: the first/);
    await expect(rig.lock(1)).rejects.toMatchObject(errorCode('busy'));
    arm.release();
    await expect(arm.execute(swung)).rejects.toMatchObject(errorCode('wrong-state'));
  });

  it('lets damage in between two trials of a run, never during one', async () => {
    const { rig } = await enabledRig('mock-serial', QUICK);
    const arm = rig.claim('a run', { allowsDamage: true });
    const [first, , second] = await Promise.all([arm.execute(swung), rig.lock(3, radians(30)), arm.execute(swung)]);
    expect([first.sent[3], second.sent[3]]).toEqual([0, radians(30)]);
  });

  it('keeps a port from a second holder, and names the first', () => {
    const port = `${scratch()}/tty`;
    const release = reservePort(port, 'limber serve');
    expect(() => reservePort(port, 'limber adapt')).toThrow(`held by limber serve (process ${process.pid}`);
    release();
    reservePort(port, 'limber adapt')();
  });
});

describe('injected damage', () => {
  it('locks a servo where it is or at an angle, and releases it to its command', async () => {
    const { rig, bench } = await enabledRig();
    const arm = rig.claim('a run', { allowsDamage: true });
    await arm.execute(swung);
    await rig.lock(0);
    await rig.lock(2, radians(45));
    await arm.execute(straight);
    expect([formatDamage(rig.damage), shown(bench)]).toEqual(['stuck:0:90,stuck:2:45', [90, 0, 45, 0, 0, 0, 0, 0]]);
    await rig.unlock(0);
    expect(shown(bench)).toEqual([0, 0, 45, 0, 0, 0, 0, 0]);
  });

  it('changes nothing if the guard refuses it, or the joint does not exist', async () => {
    const { rig, bench } = await enabledRig('sim', { guard: true });
    await expect(rig.setDamage(parseDamage('stuck:0:10,stuck:2:170'))).rejects.toMatchObject(errorCode('refused'));
    await expect(rig.lock(8)).rejects.toThrow(/no joint 8/);
    expect([rig.damage, shown(bench)]).toEqual([[], Array(8).fill(0)]);
  });

  it('is only recorded while the rig is disabled, and enabling moves nothing', async () => {
    const { rig, bench } = await enabledRig();
    await rig.disable();
    await rig.setDamage(parseDamage('3'));
    await rig.enable();
    expect([formatDamage(rig.damage), shown(bench)[2]]).toEqual(['stuck:2:45', 0]);
  });

  it.each(['offset:3:45', 'gain:3:0.5', 'gain:3:-1,offset:3:20'])(
    '%s acts once, across a stop and a new enable',
    async (spec) => {
      const { rig, bench } = await enabledRig();
      const arm = rig.claim('a run', { allowsDamage: true });
      await arm.execute(straight.with(3, 0.75));
      await rig.setDamage(parseDamage(spec));
      const damaged = shown(bench);
      await rig.stop();
      arm.release();
      await rig.reset();
      await rig.enable();
      await rig.lock(3);
      await rig.unlock(3);
      expect(shown(bench)).toEqual(damaged);
      await rig.setDamage([]);
      expect(shown(bench)[3]).toBe(45);
    },
  );

  it('says when the stops leave too little room for an offset', async () => {
    const { rig } = await enabledRig('sim', { joints: undefined });
    expect(roomWarnings(parseDamage('offset:4:-30'), rig.geometry)).toEqual([
      expect.stringContaining('commands below -60°'),
    ]);
    expect(roomWarnings(parseDamage('4'), DEFAULT_GEOMETRY)).toEqual([]);
  });
});

describe('bring-up', () => {
  it('wants the rest pose confirmed before it energises servos without feedback', async () => {
    const { rig } = await enabledRig('mock-serial', { ...QUICK, virtual: { feedback: false } });
    await rig.disable();
    await expect(rig.enable()).rejects.toThrow(/rest pose/);
    expect(rig.state).toBe('disabled');
  });

  it('moves an uncalibrated arm one joint at a time, within ±15°, and runs no trial', async () => {
    const { rig, bench } = await enabledRig('mock-serial', { ...QUICK, calibrated: false });
    const arm = rig.claim('a test');
    await expect(arm.execute(straight)).rejects.toMatchObject(errorCode('not-calibrated'));
    await expect(arm.moveTo(arm.command.with(1, radians(16)))).rejects.toThrow(/within ±15°/);
    const move = arm.moveTo([3, 3, 0, 0, 0, 0, 0, 0].map(radians));
    await until(() => expect(bench.arm.jointAngles()[1]).toBeGreaterThan(0));
    expect(shown(bench)[0]).toBe(3);
    await move;
  });

  it("refuses to move a joint that was pushed past its encoder's wrap", async () => {
    const joints = straight.map((_, joint) => ({ zero: joint === 1 ? 170 : 0 }));
    const { rig, bench } = await enabledRig('mock-feetech', { ...QUICK, joints });
    await rig.disable();
    bench.arm.turn(1, radians(190));
    await rig.enable();
    await expect(rig.claim('a test').execute(straight)).rejects.toThrow(/Joint 1 is past its encoder's wrap/);
    expect(shown(bench)[1]).toBe(20);
  });

  it('goes on without a joint that the operator has fixed in place', async () => {
    const { rig } = await enabledRig();
    expect(() => rig.declareFixed(0, 0)).toThrow(/Disable/);
    await rig.disable();
    rig.declareFixed(0, radians(10));
    await rig.enable();
    expect((await rig.claim('a test').execute(swung)).sent[0]).toBe(radians(10));
  });
});
