import { describe, expect, test } from 'vitest';
import { dynamixel1 } from '../../../../firmware-protocol/bus/dynamixel1.ts';
import { dynamixel2 } from '../../../../firmware-protocol/bus/dynamixel2.ts';
import { FAMILIES } from '../../../../firmware-protocol/bus/families.ts';
import { feetech } from '../../../../firmware-protocol/bus/feetech.ts';
import { INSTRUCTION } from '../../../../firmware-protocol/bus/packet.ts';
import { BusServos } from '../../../../hal/servos/bus/driver.ts';
import { scanBus } from '../../../../hal/servos/bus/scan.ts';
import { busSettingsSchema } from '../../../../hal/servos/bus/settings.ts';
import { useVirtualTime } from '../../../support/virtual-time.ts';
import { servoBench } from '../bench.ts';
import { busSubject, DRIVERS } from './subject.ts';

useVirtualTime();

const MODELS = {
  dynamixel1: ['AX-18A', 'MX-28'],
  dynamixel2: ['MX-28', 'XL430-W250'],
  feetech: ['STS3215', 'STS3215'],
};

describe.each(DRIVERS)('%s', (driver) => {
  const { codec, bauds } = FAMILIES[driver];
  const bench = (device?) => servoBench(busSubject(driver, {}, device));
  const scan = ({ wire }, allBauds = false) =>
    scanBus({ driver, port: wire.path, baud: bauds[0] }, { allBauds, binding: wire.binding });

  test('connecting names a shared ID and the one that is then missing', async () => {
    const { connect } = bench({ ids: [1, 2, 3, 3, 5, 6, 7, 8] });
    await expect(connect()).rejects.toMatchObject({
      code: 'device-error',
      message: expect.stringMatching(/ID 3 \(joint 2\) seems to be shared .* ID 4 \(joint 3\) does not answer/),
    });
  });

  test('connecting at the wrong baud rate says so, and a scan finds the right one', async () => {
    const wrong = bench({ baud: 115_200 });
    await expect(wrong.connect()).rejects.toMatchObject({
      code: 'device-timeout',
      message: expect.stringMatching(/baud rate/),
    });
    expect(await scan(wrong)).toEqual([]);
    expect((await scan(wrong, true)).map(({ baud }) => baud)).toEqual(Array(8).fill(115_200));
  });

  test.each([
    ['a plain adapter', {}],
    ['an adapter that echoes and holds replies back', { echo: true, late: { chance: 1, ms: 16 } }],
    ['a wire that takes its time', { wireTime: true, late: { chance: 1, ms: 16 } }],
  ])('a scan through %s lists IDs, models, errors and a shared ID, and writes nothing', async (_, glitches) => {
    const crowded = bench({ ids: [0, 2, 3, 40, 40, 6, 7, 252] });
    const instructions = new Set();
    const filter = (frame, direction) =>
      direction === 'to-host' || !!instructions.add(codec.decode(frame).packet.instruction);
    Object.assign(crowded.wire.glitches, glitches, { filter });
    crowded.bus.servos[2][0].latch('voltage');
    const found = await scan(crowded);
    expect(found.filter(({ errors }) => errors.length > 0)).toMatchObject([{ id: 3, errors: ['voltage'] }]);
    expect(found.map(({ id }) => id)).toEqual([0, 2, 3, 6, 7, 40, 252]);
    expect(found.slice(0, 2).map(({ model }) => model)).toEqual(MODELS[driver]);
    expect(found.filter(({ shared, problem }) => shared || problem)).toMatchObject([{ id: 40, shared: true }]);
    expect(instructions).toEqual(new Set([INSTRUCTION.read, INSTRUCTION.ping]));
  });
});

test('two servos that answer to one ID in turn, each clearly, are still found out', async () => {
  const { bus, connect } = servoBench(busSubject('dynamixel1'));
  const { send } = bus;
  bus.powerOn((frame) => {
    for (let copy = frame[2] === 5 ? 2 : 1; copy > 0; copy--) send(frame);
  });
  await expect(connect()).rejects.toThrow(/ID 5 \(joint 4\) seems to be shared/);
});

test.each([
  ['dynamixel1', dynamixel1.registers.statusLevel, 0, /answers pings but no reads/],
  ['dynamixel1', dynamixel1.registers.maxPosition, 0, /wheel/],
  ['dynamixel1', dynamixel1.registers.model, 107, /model 107/],
  ['dynamixel2', dynamixel2.registers.statusLevel, 0, /answers pings but no reads/],
  ['dynamixel2', dynamixel2.registers.mode, 1, /Operating Mode to 3/],
  ['dynamixel2', dynamixel2.registers.driveMode, 4, /time-based/],
  ['dynamixel2', dynamixel2.registers.driveMode, 2, /slave of a dual joint/],
  ['dynamixel2', dynamixel2.registers.driveMode, 8, /Torque On by Goal Update/],
  ['dynamixel2', dynamixel2.registers.startup, 1, /Startup Torque On/],
  ['dynamixel2', dynamixel2.registers.secondaryId, 1, /Secondary ID/],
  ['feetech', feetech.registers.mode, 1, /position mode/],
  ['feetech', feetech.registers.maxPosition, 0, /multi-turn/],
  ['feetech', feetech.registers.resolution, 2, /angle resolution/],
])('%s: a servo with %o set to %i is named by connect and by a scan', async (driver, register, value, advice) => {
  const { bus, wire, connect } = servoBench(busSubject(driver));
  bus.servos[1][0].table.set(register, value);
  await expect(connect()).rejects.toThrow(advice);
  const found = await scanBus({ driver, port: wire.path, baud: bus.baud }, { binding: wire.binding });
  expect(found.filter(({ problem }) => problem)).toMatchObject([{ id: 2, problem: expect.stringMatching(advice) }]);
});

test('settings refuse an ID that is given twice, and too few IDs', () => {
  const parse = (ids) => busSettingsSchema.parse({ driver: 'feetech', port: 'unused', ids });
  expect(() => parse([1, [2, 1]])).toThrow(/twice/);
  expect(() => new BusServos(parse([1, 2]), 8)).toThrow(/8 joints, found 2/);
});
