import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LimberError, messageOf } from '../../../base/errors.ts';
import { type LinkListener, SerialLink } from '../../serial/link.ts';
import { type VirtualDevice, VirtualWire, type WireGlitches } from '../wire.ts';

/** An existing serial port, or where to link a new pseudo-terminal. */
export type PortPlace = { port: string } | { link: string };

interface Port {
  path: string;
  send(bytes: Uint8Array): void;
  close(): Promise<void>;
}

/** Powers a device on behind a port that other programs can open. It keeps its power when they close the port. */
export async function servePort(
  device: VirtualDevice,
  place: PortPlace,
  lost: LinkListener['lost'],
  glitches?: WireGlitches,
): Promise<Omit<Port, 'send'>> {
  const { baud } = device;
  const wire = new VirtualWire(device, { ...glitches });
  const cable = new SerialLink({ port: wire.path, baud }, wire.binding);
  const listener = { data: (bytes: Buffer) => cable.send(bytes), lost };
  try {
    const port = await ('port' in place ? openPort(place.port, baud, listener) : openPty(place.link, listener));
    await cable.open({ data: (bytes) => port.send(bytes), lost });
    return {
      path: port.path,
      async close() {
        await Promise.all([port.close(), cable.close()]);
        wire.dispose();
      },
    };
  } catch (error) {
    wire.dispose();
    throw error;
  }
}

async function openPort(port: string, baud: number, listener: LinkListener): Promise<Port> {
  const link = new SerialLink({ port, baud });
  await link.open(listener);
  return link;
}

async function openPty(link: string, { data, lost }: LinkListener): Promise<Port> {
  const path = resolve(link);
  // socat would replace whatever has this name.
  if (existsSync(path)) {
    throw new LimberError('busy', `${path} exists already. End the emulator that serves it, or choose another --dir.`);
  }
  await mkdir(dirname(path), { recursive: true }).catch((cause) => {
    throw new LimberError('bad-file', `Cannot make ${dirname(path)}: ${messageOf(cause)}`, { cause });
  });
  // The folder's name stays out of socat's address, where commas and colons have meaning. Detached, so that Ctrl-C
  // reaches Limber alone; socat ends with its input.
  const socat = spawn('socat', [`pty,raw,echo=0,link=${basename(path)}`, 'stdio'], {
    cwd: dirname(path),
    detached: true,
  });
  let complaint = '';
  let failure: LimberError | undefined;
  let serving = false;
  socat.stdout.on('data', data);
  socat.stdin.on('error', () => {});
  socat.stderr.on('data', (text) => {
    complaint = String(text).trim();
  });
  socat.on('error', ({ message }) => {
    complaint = `${message}. Install socat, or name existing ports with --servos-port and --tracker-port.`;
  });
  const ended = new Promise<void>((done) =>
    socat.on('close', () => {
      failure = new LimberError('port-unavailable', `Cannot serve ${path}: ${complaint || 'socat has ended.'}`);
      if (serving) lost(failure);
      done();
    }),
  );
  while (!existsSync(path)) {
    if (failure) throw failure;
    await sleep(10);
  }
  serving = true;
  return {
    path,
    send(bytes) {
      // While nobody reads, bytes are lost, as on a real wire.
      if (socat.stdin.writableLength === 0) socat.stdin.write(bytes);
    },
    close() {
      serving = false;
      socat.kill();
      return ended;
    },
  };
}
