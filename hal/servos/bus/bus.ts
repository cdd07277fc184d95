import { LimberError } from '../../../base/errors.ts';
import {
  BROADCAST,
  INSTRUCTION,
  type Packet,
  type Span,
  type Status,
  spanParameters,
} from '../../../firmware-protocol/bus/packet.ts';
import { PacketReader, type Received } from '../../../firmware-protocol/bus/reader.ts';
import type { Family } from '../../../firmware-protocol/bus/table.ts';
import type { DeviceListener } from '../../device.ts';
import { startDeadline } from '../../serial/deadline.ts';
import type { SerialLink } from '../../serial/link.ts';

/** Covers the 16 ms for which an FTDI adapter holds back what it hears. */
const PROMPT_MS = 30;
/** A servo that read a corrupt length is deaf until the bus has been silent for 100 ms. */
const PATIENT_MS = 110;
const MAX_FAILURES = 8;
const REPLY_OVERHEAD = 11;
/** The longest that a servo can be set to wait before it answers, and about how it leaves the factory. */
const RETURN_DELAY_MS = 0.51;
/** A stop waits for the exchange that is on the bus, so a sync read asks for no more than takes this long. */
const LONGEST_REPLIES_MS = 35;
/** Replies carry no sequence number, so after a timeout reads ask for 0 to 3 more bytes, and a late one does not fit. */
const PADDINGS = 4;
/** An AX servo takes packets of up to 143 bytes. */
const MAX_SYNC_SERVOS = 27;

export type OnReply = (status: Status) => void;

/** Requests and replies on a half-duplex bus: one exchange at a time, with writes ahead of reads. */
export class Bus {
  private readonly reader: PacketReader;
  private readonly queue: (() => void)[] = [];
  private taken = false;
  private closed?: LimberError;
  private awaited?: { hear: OnReply; fail(error: LimberError): void };
  private request: Uint8Array = new Uint8Array(0);
  private padding = 0;
  private latencyMs = 0;
  /** When the bytes written so far will have left the adapter. */
  private sentBy = 0;
  /** Sees every reply, asked for or not. */
  overhear?: OnReply;

  constructor(
    readonly family: Family,
    readonly link: SerialLink,
    private readonly baud: number,
    private readonly listener?: DeviceListener,
  ) {
    this.reader = new PacketReader(family.codec);
  }

  /** How many bytes so far belonged to no good frame. */
  get noise(): number {
    return this.reader.skipped;
  }

  open(): Promise<void> {
    return this.link.open({
      data: (chunk) => this.hear(this.reader.push(chunk)),
      lost: (error) => {
        this.awaited?.fail(error);
        this.listener?.fault(error);
      },
    });
  }

  /** Ends all exchanges for good, so that none of their retries is heard on the next connection. Never rejects. */
  close(): Promise<void> {
    this.closed = new LimberError('device-lost', `The port ${this.link.path} is not open.`);
    this.awaited?.fail(this.closed);
    return this.link.close();
  }

  /** Sends each servo its own bytes for one span. Nothing acknowledges it. `rows` is called when the bus is free. */
  syncWrite(span: Span, rows: () => (readonly number[])[], signal?: AbortSignal): Promise<void> {
    return this.inTurn('first', signal, async () => {
      for (const left = rows(); left.length > 0; ) {
        const parameters = spanParameters(this.family.codec, span, left.splice(0, MAX_SYNC_SERVOS).flat());
        await this.send({ id: BROADCAST, instruction: INSTRUCTION.syncWrite, parameters });
      }
    });
  }

  /** Reads a span from each servo, and asks again after a failure. Resolves, within a second, to the silent IDs. */
  async read(ids: readonly number[], span: Span, onReply: OnReply, signal?: AbortSignal): Promise<number[]> {
    const left = [...ids];
    if (this.family.hasSyncRead && ids.length > 1) {
      const atOnce = Math.max(1, Math.floor(LONGEST_REPLIES_MS / this.replyMs(span.size)));
      for (const unasked = left.splice(0); unasked.length > 0; ) {
        left.push(...(await this.readOnce(unasked.splice(0, atOnce), span, onReply, { signal })));
        // A dead bus is found sooner by asking the rest one at a time.
        if (left.length > 0) left.push(...unasked.splice(0));
      }
    }
    for (let failures = 0; left.length > 0 && failures < Math.max(MAX_FAILURES, left.length); ) {
      const patient = failures >= 3 && failures < MAX_FAILURES;
      const silent = await this.readOnce(left.splice(0, 1), span, onReply, { signal, patient });
      left.push(...silent);
      failures = silent.length > 0 ? failures + 1 : 0;
    }
    return left.sort((a, b) => a - b);
  }

  /** Resolves to the IDs that gave no good reply in time. */
  readOnce(
    ids: readonly number[],
    { address, size }: Span,
    onReply: OnReply,
    { signal, patient = false }: { signal?: AbortSignal; patient?: boolean } = {},
  ): Promise<number[]> {
    return this.inTurn('last', signal, () => {
      const span = { address, size: size + this.padding };
      const alone = ids.length === 1;
      const packet = {
        id: alone ? ids[0] : BROADCAST,
        instruction: alone ? INSTRUCTION.read : INSTRUCTION.syncRead,
        parameters: spanParameters(this.family.codec, span, alone ? [] : ids),
      };
      return this.exchange(packet, ids, span.size, patient, (status) =>
        onReply({ ...status, data: status.data.subarray(0, size) }),
      );
    });
  }

  /** Sends an instruction that has no parameters, and resolves to whether the servo answered. */
  command(id: number, instruction: number): Promise<boolean> {
    // Under Protocol 2.0, the reply to a ping holds the model and the firmware.
    const size = instruction === INSTRUCTION.ping && this.family.codec.width === 2 ? 3 : 0;
    const packet = { id, instruction, parameters: new Uint8Array(0) };
    return this.inTurn('last', undefined, async () => (await this.exchange(packet, [id], size, false)).length === 0);
  }

  /** Sends without waiting for the bus or for a reply. */
  send(packet: Packet): Promise<void> {
    this.request = this.family.codec.encode(packet);
    this.sentBy = Math.max(this.sentBy, performance.now()) + this.wireMs(this.request.length);
    this.listener?.packet('sent', this.request);
    return this.link.write(this.request);
  }

  wireMs(bytes: number): number {
    return (10_000 * bytes) / this.baud;
  }

  private replyMs(size: number): number {
    return RETURN_DELAY_MS + this.wireMs(size + REPLY_OVERHEAD);
  }

  private exchange(packet: Packet, ids: readonly number[], size: number, patient: boolean, onReply?: OnReply) {
    return new Promise<number[]>((resolve, reject) => {
      const silent = new Set(ids);
      const end = (error?: LimberError): void => {
        if (this.awaited !== awaited) return;
        this.awaited = undefined;
        cancelDeadline();
        if (error) reject(error);
        else resolve([...silent]);
      };
      const awaited = {
        fail: end,
        hear: (status: Status): void => {
          if (status.data.length !== size || !silent.delete(status.id)) return;
          onReply?.(status);
          if (silent.size > 0) return;
          this.latencyMs = performance.now() - dueAt;
          end();
        },
      };
      this.awaited = awaited;
      this.send(packet).catch(end);

      const dueAt = this.sentBy + ids.length * this.replyMs(size);
      const graceMs = patient ? PATIENT_MS : Math.min(PATIENT_MS, Math.max(PROMPT_MS, 2 * this.latencyMs));
      const cancelDeadline = startDeadline(dueAt - performance.now() + graceMs, () => {
        this.hear(this.reader.flush());
        if (silent.size > 0) this.padding = (this.padding + 1) % PADDINGS;
        end();
      });
    });
  }

  private hear(received: readonly Received[]): void {
    for (const { packet, frame } of received) {
      this.listener?.packet('received', frame);
      const status = this.family.codec.asStatus(packet);
      const isEcho = Buffer.compare(frame, this.request) === 0;
      if (!status || isEcho) continue;
      this.overhear?.(status);
      this.awaited?.hear(status);
    }
  }

  private async inTurn<Result>(
    place: 'first' | 'last',
    signal: AbortSignal | undefined,
    work: () => Promise<Result>,
  ): Promise<Result> {
    if (this.taken) await new Promise<void>((go) => (place === 'first' ? this.queue.unshift(go) : this.queue.push(go)));
    this.taken = true;
    try {
      signal?.throwIfAborted();
      if (this.closed) throw this.closed;
      return await work();
    } finally {
      const next = this.queue.shift();
      this.taken = next !== undefined;
      next?.();
    }
  }
}
