import { EventEmitter, once } from 'node:events';
import firmata, { type Firmata, type Transport } from 'firmata-io';
import five, { type Board } from 'johnny-five';
import { LimberError } from '../../../base/errors.ts';
import { MessageReader, PIN_MODE } from '../../../firmware-protocol/firmata/messages.ts';
import type { DeviceListener } from '../../device.ts';
import { startDeadline } from '../../serial/deadline.ts';
import type { SerialLink } from '../../serial/link.ts';

/** An Uno that the opening port has reset sits in its bootloader and then blinks its version, for about 4 s. */
const HANDSHAKES = 7;
const HANDSHAKE_MS = 1000;
const QUERIES = 3;
const QUERY_MS = 250;

/** What a pin is doing: the width of its pulses in microseconds, or null if it is not driving a servo. */
export type Pulse = number | null;

/** johnny-five over Limber's own port, from the handshake until the port closes. */
export class FirmataSession {
  private transport = this.newTransport();
  private readonly outgoing: Buffer[] = [];
  private readonly waiting = new Set<() => void>();
  private lost?: LimberError;
  private io!: Firmata;
  private board!: Board;
  /** The last text that the board sent, which is how it complains. */
  complaint?: string;

  private constructor(
    private readonly link: SerialLink,
    private readonly listener: DeviceListener,
  ) {}

  static async open(link: SerialLink, listener: DeviceListener): Promise<FirmataSession> {
    const session = new FirmataSession(link, listener);
    const reader = new MessageReader('host');
    await link.open({
      data: (chunk) => {
        for (const message of reader.push(chunk)) session.receive(message);
      },
      lost: (error) => {
        session.lost = error;
        for (const wake of session.waiting) wake();
        listener.fault(error);
      },
    });
    await session.shakeHands();
    return session;
  }

  get servoPins(): number[] {
    return this.io.pins.flatMap(({ supportedModes }, pin) => (supportedModes.includes(PIN_MODE.servo) ? pin : []));
  }

  /** A new `Servo` drives its pin to 1500 µs, so the real pulse follows in the same write. */
  attach(pin: number, pwmRange: readonly number[], pulse: number): void {
    new five.Servo({ board: this.board, pin, pwmRange });
    this.send(pin, pulse);
  }

  /** Unlike `Servo.to`, this repeats a pulse that was sent before, which mends one that was corrupted. */
  send(pin: number, pulse: Pulse): void {
    if (pulse === null) this.board.pinMode(pin, PIN_MODE.output);
    else this.board.servoWrite(pin, pulse);
  }

  /** Asks the board, which answers only after it has acted on all that was sent before. */
  async read(pin: number): Promise<Pulse> {
    for (let query = 0; query < QUERIES; query++) {
      const answered = this.within(QUERY_MS, `pin-state-${pin}`, (listener) => this.io.queryPinState(pin, listener));
      if (!(await answered)) continue;
      const { mode, state = 0 } = this.io.pins[pin];
      return mode === PIN_MODE.servo ? state : null;
    }
    const causes = 'It may be rebooting after a dip in its supply; check that, and its cable.';
    throw new LimberError('device-timeout', `The Firmata board on ${this.link.path} does not answer. ${causes}`);
  }

  /** firmata-io never repeats a query, so each attempt gets a new instance. */
  private async shakeHands(): Promise<void> {
    for (let attempt = 0; attempt < HANDSHAKES; attempt++) {
      this.transport = this.newTransport();
      const io = new firmata.Firmata(this.transport, { reportVersionTimeout: 0 });
      this.io = io;
      if (!(await this.within(HANDSHAKE_MS, 'ready', (listener) => io.once('ready', listener)))) continue;
      this.board = new five.Board({ io, repl: false, sigint: false, debug: false });
      await once(this.board, 'ready');
      io.on('string', (text: string) => {
        this.complaint = text;
      });
      return;
    }
    throw this.link.noAnswer('a board that runs StandardFirmata');
  }

  /** Resolves to whether the listener that `listen` adds for an event was called in time. Fails if the port is lost. */
  private within(ms: number, event: string, listen: (listener: () => void) => void): Promise<boolean> {
    const { io } = this;
    return new Promise((resolve, reject) => {
      if (this.lost) throw this.lost;
      const end = (inTime: boolean): void => {
        cancelDeadline();
        io.off(event, listener);
        this.waiting.delete(listener);
        if (this.lost) reject(this.lost);
        else resolve(inTime);
      };
      const listener = (): void => end(true);
      const cancelDeadline = startDeadline(ms, () => end(false));
      this.waiting.add(listener);
      listen(listener);
    });
  }

  private receive(message: Uint8Array): void {
    this.listener.packet('received', message);
    try {
      this.transport.emit('data', message);
    } catch {
      // firmata-io throws on a garbled message, such as one about a pin that does not exist, and then stays inside it.
      this.io.buffer.length = 0;
    }
  }

  /** What is written in one go leaves in one write. */
  private newTransport(): Transport {
    const flush = (): void => {
      const bytes = Buffer.concat(this.outgoing.splice(0));
      this.listener.packet('sent', bytes);
      this.link.send(bytes);
    };
    const write = (bytes: Buffer, written: () => void): void => {
      if (this.outgoing.push(bytes) === 1) queueMicrotask(flush);
      written();
    };
    return Object.assign(new EventEmitter(), { write });
  }
}
