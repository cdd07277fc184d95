import { describe, expect, onTestFinished, test } from 'vitest';
import { radians } from '../../base/plane.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { Rig } from '../../hal/rig.ts';
import { LineServos } from '../../hal/servos/line/driver.ts';
import { SimTracker } from '../../hal/trackers/sim.ts';
import { VirtualArm } from '../../hal/virtual/arm.ts';
import { VirtualWire } from '../../hal/virtual/wire.ts';
import { BENT, never, servoBench } from '../hal/servos/bench.ts';
import { servoContract } from '../hal/servos/contract.ts';
import { expectRecovery } from '../hal/servos/recovery-contract.ts';
import { lacks } from '../support/programs.ts';
import { behindPty } from '../support/pty.ts';
import { until } from '../support/until.ts';
import { AVR_TOOLS, referenceBoard } from './firmware.ts';

const firmware = (...settings) => ({
  // A serial interrupt can hold up the end of a pulse by a few microseconds.
  resolution: radians(0.6),
  speed: Math.PI,
  make(arm) {
    const board = referenceBoard(arm, ...settings);
    const wire = new VirtualWire(board);
    const servos = new LineServos({ driver: 'line', port: wire.path, baud: board.baud }, 8, wire.binding);
    return { servos, wire, board, energised: () => board.energised };
  },
});

describe.skipIf(lacks(...AVR_TOOLS, 'socat'))('the AVR firmware on an emulated Uno', () => {
  servoContract('the line driver', firmware());

  test('its pulses are 48 a second, within its travel, and never change faster than its top speed', async () => {
    const { board, move, servos } = await servoBench(
      firmware('TRAVEL_DEGREES=45', 'TRAVEL_US=500', 'TOP_SPEED=120'),
    ).ready();
    expect(servos.travel[7].max).toBeCloseTo(radians(45));
    await move(BENT.with(7, radians(-45)), { speed: 100 });
    await servos.disable();
    await until(() => expect(board.energised).toBe(false));

    const pulses = board.pulses.filter(({ servo }) => servo === 7);
    const stepUs = ((120 / 48) * 500) / 45;
    for (const [index, { at, width }] of pulses.slice(1).entries()) {
      expect(Math.abs(at - pulses[index].at - 1e6 / 48)).toBeLessThan(20);
      expect(Math.abs(width - pulses[index].width)).toBeLessThan(stepUs + 7);
    }
    expect(Math.abs(pulses[0].width - 1500)).toBeLessThan(7);
    expect(Math.abs(pulses.at(-1).width - 1000)).toBeLessThan(7);
  });

  test('the very first pulse after booting is a whole one, like all the others', async () => {
    const { board } = await servoBench(firmware()).ready();
    expect(board.pulses.length).toBeGreaterThan(0);
    expect(board.pulses.filter(({ width }) => Math.abs(width - 1500) > 7)).toEqual([]);
  });

  test('behind a pty, an arm with a locked servo recovers, its tip computed from the pulses on the pins', async () => {
    const arm = new VirtualArm(DEFAULT_GEOMETRY);
    const board = referenceBoard(arm);
    const { path } = await behindPty(board);
    const servos = new LineServos({ driver: 'line', port: path, baud: board.baud }, 8);
    const rig = new Rig({ servos, tracker: new SimTracker(arm), speed: Math.PI });
    onTestFinished(() => rig.close());
    await rig.connect();
    expect(board.pulses).toEqual([]);
    await rig.enable({ atRest: true });
    await rig.lock(2, radians(45));
    await expectRecovery(rig, arm);
    expect(Math.abs(board.pulses.findLast(({ servo }) => servo === 2).width - 2000)).toBeLessThan(7);
    await rig.close();
    await until(() => expect(board.energised).toBe(false));
  });

  test("at an eighth of real time it still works through the system's binding, until its pty is pulled", async () => {
    const arm = new VirtualArm(DEFAULT_GEOMETRY);
    const board = referenceBoard(arm);
    board.pace = 1 / 8;
    const { path, unplug } = await behindPty(board);
    const servos = new LineServos({ driver: 'line', port: path, baud: board.baud }, 2);
    onTestFinished(() => servos.close());
    const faults = [];
    await servos.connect({ fault: (error) => faults.push(error.code), packet() {} });
    await expect(new LineServos({ port: path, baud: board.baud }, 2).connect({})).rejects.toThrow(/is busy/);

    await servos.enable([0, 0], never);
    await servos.move([0.2, -0.1], { speed: 3, signal: never });
    expect(arm.jointAngles().slice(0, 3)).toEqual([expect.closeTo(0.2, 1.7), expect.closeTo(-0.1, 1.7), 0]);
    expect(faults).toEqual([]);
    await unplug();
    await until(() => expect(faults).toEqual(['device-lost']));
  });
});
