import { type OpenOptions, SerialPortStream } from '@serialport/stream';
import { LimberError, messageOf } from '../../base/errors.ts';
import { startDeadline } from './deadline.ts';
import { findAgain, openFailure, type PortInfo, type SerialBinding, systemBinding } from './ports.ts';
import type { PortSettings } from './settings.ts';

const OPEN_DEADLINE_MS = 5000;
const WRITE_DEADLINE_MS = 750;
const PROBE_INTERVAL_MS = 250;
/** DTR and RTS stay as opening left them, since a change would reset an Arduino. */
const LOW_LATENCY = { lowLatency: true, dtr: true, rts: true };

export interface LinkListener {
  data(chunk: Buffer): void;
  /** The port failed and is closed, with `device-lost`. Comes at most once for each `open`, and never after `close`. */
  lost(error: LimberError): void;
}

interface Connection {
  stream: SerialPortStream;
  listener: LinkListener;
  probe: NodeJS.Timeout;
  /** Writes under way. serialport never calls back one that a disconnect has overtaken. */
  writes: Set<(error: LimberError) => void>;
}

/** One device's serial port, for as long as its driver lives: opened, watched, and found again after replugging. */
export class SerialLink {
  /** The port's present name. */
  path: string;
  private connection?: Connection;
  private closing: Promise<unknown> = Promise.resolve();
  private portsAtOpen?: Promise<PortInfo[]>;
  private bytesHeard = 0;

  constructor(
    private readonly settings: PortSettings,
    private readonly binding?: SerialBinding,
  ) {
    this.path = settings.port;
  }

  get isOpen(): boolean {
    return this.connection !== undefined;
  }

  /** Opens the port, closing it first if it is open. Fails with `port-unavailable`. */
  async open(listener: LinkListener): Promise<void> {
    await this.close();
    const binding = this.binding ?? (await systemBinding());
    // Listing fails where there is no udev, as in a container; a port then just keeps its name.
    const ports = binding.list().catch(() => []);
    const path = this.portsAtOpen ? findAgain(this.path, await this.portsAtOpen, await ports) : this.path;
    if (!path) throw new LimberError('port-unavailable', `The device that was on ${this.path} is gone. Plug it in.`);

    const stream = await openStream({ binding, path, baudRate: this.settings.baud } as OpenOptions);
    this.path = path;
    this.portsAtOpen = ports;
    this.bytesHeard = 0;
    this.watch(stream, listener);
    // An FTDI adapter otherwise holds back what it hears for 16 ms. A port that has no such setting just says so.
    if (process.platform === 'linux') stream.set(LOW_LATENCY, () => {});
  }

  /** Resolves once the system has the bytes. Fails with `device-lost`, which the listener is told too. */
  write(data: string | Uint8Array): Promise<void> {
    const connection = this.connection;
    if (!connection) return Promise.reject(this.notOpen());
    return new Promise((resolve, reject) => {
      const cancelDeadline = startDeadline(WRITE_DEADLINE_MS, () => this.lose(connection, 'it takes no more bytes'));
      const settle = (error?: LimberError): void => {
        cancelDeadline();
        connection.writes.delete(settle);
        if (error) reject(error);
        else resolve();
      };
      connection.writes.add(settle);
      connection.stream.write(Buffer.from(data), (error?: Error | null) =>
        error ? this.lose(connection, error) : settle(),
      );
    });
  }

  /** Writes without waiting. A failure reaches the listener alone. */
  send(data: string | Uint8Array): void {
    this.write(data).catch(() => {});
  }

  /** The `device-timeout` for a handshake that failed. `expected` names the device, as in "a Firmata board". */
  noAnswer(expected: string): LimberError {
    const found = this.bytesHeard
      ? `${this.bytesHeard} bytes that make no sense. The baud rate is probably wrong, or this is another device.`
      : 'silence. Check the power, the cable, the firmware and the baud rate.';
    const where = `${this.path} at ${this.settings.baud} baud`;
    return new LimberError('device-timeout', `Expected ${expected} on ${where}, but heard ${found}`);
  }

  /** Never rejects. Harmless if the port is closed. */
  async close(): Promise<void> {
    if (this.connection) this.release(this.connection, this.notOpen());
    await this.closing;
  }

  private watch(stream: SerialPortStream, listener: LinkListener): void {
    // A pulled cable can be silent until the next write. Draining fails just as a write would, and sends nothing.
    let draining = false;
    const probe = setInterval(() => {
      if (draining) return;
      draining = true;
      stream.drain((error: Error | null) => {
        draining = false;
        if (error && !/interrupted/i.test(error.message)) this.lose(connection, error);
      });
    }, PROBE_INTERVAL_MS).unref();

    const connection: Connection = { stream, listener, probe, writes: new Set() };
    this.connection = connection;
    stream.on('error', (error) => this.lose(connection, error));
    stream.on('close', (error: Error | null) => this.lose(connection, error ?? 'the port closed'));
    stream.on('data', (chunk: Buffer) => {
      if (this.connection !== connection) return;
      this.bytesHeard += chunk.length;
      listener.data(chunk);
    });
  }

  private lose(connection: Connection, cause: unknown): void {
    if (this.connection !== connection) return;
    const message = `Lost the device on ${this.path} (${messageOf(cause)}). Check its cable.`;
    const error = new LimberError('device-lost', message, { cause });
    this.release(connection, error);
    connection.listener.lost(error);
  }

  private release({ stream, probe, writes }: Connection, reason: LimberError): void {
    this.connection = undefined;
    clearInterval(probe);
    for (const fail of writes) fail(reason);
    // The system may hold a port for half a minute over bytes that it cannot send.
    this.closing = new Promise<void>((resolve) => {
      const cancelDeadline = startDeadline(WRITE_DEADLINE_MS, resolve);
      stream.close(() => {
        cancelDeadline();
        resolve();
      });
    });
  }

  private notOpen(): LimberError {
    return new LimberError('device-lost', `The port ${this.path} is not open.`);
  }
}

function openStream(options: OpenOptions): Promise<SerialPortStream> {
  return new Promise((resolve, reject) => {
    const stream = new SerialPortStream(options, (error) => {
      cancelDeadline();
      if (error) reject(openFailure(options.path, error));
      else resolve(stream);
    });
    const cancelDeadline = startDeadline(OPEN_DEADLINE_MS, () => {
      stream.once('open', () => stream.close(() => {}));
      reject(openFailure(options.path, 'the system does not answer.'));
    });
  });
}
