import { LimberError } from '../../../base/errors.ts';
import { decodeFrame, encodeFrame, MAX_LINE, MAX_SEQUENCE } from '../../../firmware-protocol/line/frame.ts';
import {
  type Command,
  decodeReply,
  encodeCommand,
  PROTOCOL_VERSION,
  type Reply,
} from '../../../firmware-protocol/line/messages.ts';
import type { DeviceListener } from '../../device.ts';
import { startDeadline } from '../../serial/deadline.ts';
import { splitLines } from '../../serial/lines.ts';
import type { SerialLink } from '../../serial/link.ts';
import { boardError, stopped } from './errors.ts';

const TRIES = 7;
/** An Arduino resets when its port opens, and older bootloaders then take two seconds. */
const HELLO_TRIES = 30;

export interface SessionListener extends Pick<DeviceListener, 'packet'> {
  /** Every intact reply or notice, asked for or not, in the order in which the board sent them. */
  reply(reply: Reply): void;
  /** The port failed, or a command went unanswered. */
  failed(error: LimberError): void;
}

interface Request {
  command: Command;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

/** Delivers commands over a lossy line, one at a time: numbers each, repeats it until answered, and matches the reply. */
export class LineSession {
  /** The first is on the wire. */
  private queue: Request[] = [];
  private sequence = 0;
  private cancelRetry = (): void => {};

  constructor(
    private readonly link: SerialLink,
    private readonly retryMs: number,
    private readonly listener: SessionListener,
  ) {}

  open(): Promise<void> {
    return this.link.open({ data: splitLines(MAX_LINE, (line) => this.hear(line)), lost: (error) => this.fail(error) });
  }

  /** Once `signal` aborts, the command is neither sent nor repeated. */
  async request(command: Command, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    const { promise, request } = makeRequest(command);
    const abort = (): void => {
      request.reject(signal?.reason);
      this.setQueue(this.queue.filter((other) => other !== request));
    };
    signal?.addEventListener('abort', abort);
    this.setQueue([...this.queue, request]);
    return promise.finally(() => signal?.removeEventListener('abort', abort));
  }

  /** Sends `STOP` at once, and voids every command that could move the arm after it. */
  stop(): Promise<Reply> {
    const { promise, request } = makeRequest({ verb: 'STOP' });
    const moves = this.queue.filter(({ command }) => command.verb === 'MOVE' || command.verb === 'ON');
    for (const move of moves) move.reject(stopped());
    this.setQueue([request, ...this.queue.filter((other) => !moves.includes(other))]);
    return promise;
  }

  /** Rejects all that waits. */
  abandon(reason: LimberError): void {
    for (const request of this.queue) request.reject(reason);
    this.setQueue([]);
  }

  private setQueue(queue: Request[]): void {
    const [previous] = this.queue;
    this.queue = queue;
    if (queue[0] === previous) return;
    this.cancelRetry();
    if (queue.length === 0) return;
    this.sequence = (this.sequence % MAX_SEQUENCE) + 1;
    this.transmit(queue[0].command, 1);
  }

  private transmit(command: Command, attempt: number): void {
    const greeting = command.verb === 'HELLO';
    this.cancelRetry = startDeadline(this.retryMs, () => {
      if (attempt < (greeting ? HELLO_TRIES : TRIES)) this.transmit(command, attempt + 1);
      else this.fail(greeting ? this.link.noAnswer("a board with Limber's firmware") : this.unanswered(command));
    });
    const line = encodeFrame('>', { sequence: this.sequence, words: encodeCommand(command) });
    this.link.send(`${line}\n`);
    this.listener.packet('sent', line);
  }

  private hear(line: string): void {
    this.listener.packet('received', line);
    const frame = decodeFrame('<', line);
    if (!frame) return;
    const request = frame.sequence === this.sequence ? this.queue.at(0) : undefined;
    const reply = decodeReply(frame.words);
    if (reply) {
      if (request) this.setQueue(this.queue.slice(1));
      request?.resolve(reply);
      this.listener.reply(reply);
    } else if (request) {
      const expected = `Expected version ${PROTOCOL_VERSION} of the line protocol on ${this.link.path}`;
      const found = `the board answered ${request.command.verb} with "${frame.words.join(' ')}"`;
      this.fail(new LimberError('device-error', `${expected}, but ${found}. Flash it with this release's firmware.`));
    }
  }

  private unanswered({ verb }: Command): LimberError {
    const problem = `did not answer ${verb} in ${TRIES} tries. Check its cable and power.`;
    return boardError('device-timeout', this.link.path, problem);
  }

  private fail(error: LimberError): void {
    this.abandon(error);
    this.listener.failed(error);
  }
}

function makeRequest(command: Command): { promise: Promise<Reply>; request: Request } {
  let request!: Request;
  const promise = new Promise<Reply>((resolve, reject) => {
    request = { command, resolve, reject };
  });
  return { promise, request };
}
