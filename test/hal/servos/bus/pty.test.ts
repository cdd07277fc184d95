import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_GEOMETRY } from '../../../../hal/model/geometry.ts';
import { BusServos } from '../../../../hal/servos/bus/driver.ts';
import { busSettingsSchema } from '../../../../hal/servos/bus/settings.ts';
import { VirtualArm } from '../../../../hal/virtual/arm.ts';
import { VirtualBus } from '../../../../hal/virtual/bus/bus.ts';
import { lacks } from '../../../support/programs.ts';
import { behindPty } from '../../../support/pty.ts';
import { BENT, never } from '../bench.ts';
import { DRIVERS } from './subject.ts';

test.skipIf(lacks('socat')).each(DRIVERS)(
  "%s moves, stops and lets go through the system's binding",
  async (driver) => {
    const arm = new VirtualArm(DEFAULT_GEOMETRY);
    const bus = new VirtualBus(arm, { driver });
    const { path } = await behindPty(bus);
    const servos = new BusServos(busSettingsSchema.parse({ driver, port: path }), 8);
    onTestFinished(() => servos.close());
    const faults = [];
    await servos.connect({ fault: (error) => faults.push(error), packet() {} });
    await servos.enable(BENT, never);
    await servos.move(BENT, { speed: 3, signal: never });
    expect(await servos.stop()).toBe(true);
    expect(arm.jointAngles()).toEqual(BENT.map((angle) => expect.closeTo(angle, 2)));
    await servos.close();
    expect(bus.energised).toBe(false);
    expect(faults).toEqual([]);
  },
);
