import { MockPortBinding } from '@serialport/binding-mock';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDeadline } from '../../../hal/serial/deadline.ts';
import { SerialLink } from '../../../hal/serial/link.ts';
import { findAgain, listPorts } from '../../../hal/serial/ports.ts';
import { VirtualWire } from '../../../hal/virtual/wire.ts';
import { scratch } from '../../support/cli.ts';
import { until } from '../../support/until.ts';

/** A link to a device that shouts back whatever it hears. */
function bench(glitches = {}, baud = 9600) {
  let reply = (_frame) => {};
  const device = {
    baud: 9600,
    powerOn(send) {
      reply = send;
    },
    receive: (bytes) => reply(Buffer.from(bytes.toString().toUpperCase())),
    dispose() {},
  };
  const wire = new VirtualWire(device, glitches);
  const link = new SerialLink({ port: wire.path, baud }, wire.binding);
  const heard = { text: '', losses: [] };
  const listener = {
    data(chunk) {
      heard.text += chunk;
    },
    lost: (error) => heard.losses.push(error.code),
  };
  onTestFinished(async () => {
    await link.close();
    wire.dispose();
  });
  return { wire, link, heard, open: () => link.open(listener) };
}

describe('a serial link', () => {
  test.runIf(process.platform === 'linux')('asks its adapter for low latency, and works if it is refused', async () => {
    const set = vi.spyOn(MockPortBinding.prototype, 'set').mockRejectedValue(new Error('Inappropriate ioctl'));
    onTestFinished(() => set.mockRestore());
    const { link, heard, open } = bench();
    await open();
    await link.write('a');
    await until(() => expect(heard).toEqual({ text: 'A', losses: [] }));
    expect(set).toHaveBeenCalledWith(expect.objectContaining({ lowLatency: true, dtr: true, rts: true }));
  });

  test.each([{}, { split: true }, { merge: true }, { late: { chance: 0.5, ms: 10 } }])(
    'carries bytes both ways, in order, over a wire with %o',
    async (glitches) => {
      const { link, heard, open } = bench(glitches);
      await open();
      for (const word of ['the first frame, ', 'the second, ', 'the third']) await link.write(word);
      await until(() => expect(heard.text).toBe('THE FIRST FRAME, THE SECOND, THE THIRD'));
    },
  );

  test.each([
    [{ busy: true }, /is busy\. Close the program/],
    [{ notPermitted: true }, /dialout/],
  ])('says how to fix a port that is %o', async (glitches, message) => {
    await expect(bench(glitches).open()).rejects.toMatchObject({
      code: 'port-unavailable',
      message: expect.stringMatching(message),
    });
  });

  test("names a missing port through the system's binding", async () => {
    const link = new SerialLink({ port: `${scratch()}/busybox`, baud: 9600 });
    await expect(link.open({})).rejects.toThrow(/busybox does not exist/);
  });

  test('tells a wrong baud rate from silence', async () => {
    const { link, heard, open } = bench({}, 115200);
    await open();
    expect(link.noAnswer('a parrot').message).toMatch(/a parrot on .* at 115200 baud, but heard silence/);
    await link.write('hello');
    await until(() => expect(heard.text).not.toBe(''));
    expect(link.noAnswer('a parrot').message).toMatch(/baud rate is probably wrong/);
  });

  test('fails every write that a pulled cable overtakes, and says so once', async () => {
    const { wire, link, heard, open } = bench();
    await open();
    wire.unplug();
    const writes = await Promise.allSettled([link.write('a'), link.write('b'), link.write('c')]);
    expect(writes.map(({ reason }) => reason.code)).toEqual(['device-lost', 'device-lost', 'device-lost']);
    expect(heard.losses).toEqual(['device-lost']);
  });

  test.each(['open', 'write', 'close'])('does not hang on a port whose %s never returns', async (call) => {
    const { wire, link, open } = bench();
    const hang = () => new Promise(() => {});
    const openPort = wire.binding.open;
    wire.binding.open =
      call === 'open' ? hang : async (options) => Object.assign(await openPort(options), { [call]: hang });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const ended = open()
      .then(() => link.write('a'))
      .then(() => link.close())
      .catch((error) => error.code);
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await ended).toBe({ open: 'port-unavailable', write: 'device-lost', close: undefined }[call]);
  });

  test('notices a pulled cable without writing, and finds the device under its new name', async () => {
    const { wire, link, heard, open } = bench();
    await open();
    wire.unplug();
    await until(() => expect(heard.losses).toEqual(['device-lost']));
    await expect(open()).rejects.toThrow(/is gone/);
    wire.replug();
    await open();
    await link.write('back');
    await until(() => expect(heard.text).toBe('BACK'));
  });
});

describe('finding a USB device again', () => {
  const usb = (path, serialNumber) => ({ path, vendorId: '1a86', productId: '7523', serialNumber });

  test.each([
    [
      'follows its serial number when two swap names',
      [usb('a', '1'), usb('b', '2')],
      [usb('a', '2'), usb('b', '1')],
      'b',
    ],
    ['does not open a stranger that has its old name', [usb('a', '1')], [usb('a', '2')], undefined],
    ['takes the one newcomer of its make', [usb('a'), usb('b')], [usb('b'), usb('c')], 'c'],
    ['does not take a twin that was there before', [usb('a'), usb('b')], [usb('b')], undefined],
    ['does not guess between two newcomers', [usb('a')], [usb('b'), usb('c')], undefined],
    ['keeps a name that no listing has', [], [usb('b')], 'a'],
  ])('%s', (_, before, now, expected) => {
    expect(findAgain('a', before, now)).toBe(expected);
  });
});

test('ports are listed with USB first, under names that survive replugging', async () => {
  const ports = [{ path: '/dev/ttyS0' }, { path: '/dev/ttyUSB0', vendorId: '0403', pnpId: 'usb-FTDI_A1-if00-port0' }];
  const listed = await listPorts({ list: async () => ports });
  expect(listed.map((port) => port.stablePath)).toEqual(['/dev/serial/by-id/usb-FTDI_A1-if00-port0', '/dev/ttyS0']);
});

test("a pause of the host does not use up a device's time", async () => {
  const events = [];
  startDeadline(100, () => events.push('expired'));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  setTimeout(() => events.push('answer read'), 1);
  await until(() => expect(events).toEqual(['answer read', 'expired']));
});
