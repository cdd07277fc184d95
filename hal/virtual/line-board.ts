import { decodeFrame, encodeFrame, MAX_LINE } from '../../firmware-protocol/line/frame.ts';
import {
  type Command,
  decodeCommand,
  encodeReply,
  type Goal,
  type Hello,
  LINE_BAUD,
  MAX_NUMBER,
  type Phase,
  PROTOCOL_VERSION,
  type Refusal,
  type Reply,
  type ResetCause,
  type State,
  UNITS_PER_RADIAN,
  WATCHDOG_MS,
} from '../../firmware-protocol/line/messages.ts';
import { startDeadline } from '../serial/deadline.ts';
import { splitLines } from '../serial/lines.ts';
import type { VirtualArm } from './arm.ts';
import type { VirtualDevice } from './wire.ts';

/** How far a servo may lag before a board with feedback calls it jammed: on the way, and at the end. */
const MOVING_LAG = 300;
const FINAL_LAG = 50;
const TICK_MS = 10;

interface Move {
  sequence: number;
  legs: { servo: number; from: number; to: number }[];
  startedAt: number;
  ms: number;
}

/** A board that speaks the line protocol and turns a virtual arm in real time. Its angles are the protocol's. */
export class VirtualLineBoard implements VirtualDevice {
  readonly baud = LINE_BAUD;
  private readonly hello: Hello;
  /** Where each servo is told to be; null while it is off. */
  private commanded: (number | null)[] = [];
  private jams: number[] = [];
  private phase: Phase = 'OFF';
  private move?: Move;
  private reset?: ResetCause;
  private lastSequence = 0;
  private send: (frame: Uint8Array) => void = () => {};
  private split: (chunk: Uint8Array) => void = () => {};
  private cancelWatchdog = (): void => {};
  private tick?: NodeJS.Timeout;

  /** `declared` changes what the board says of itself in the handshake, and it behaves accordingly. */
  constructor(
    private readonly arm: VirtualArm,
    declared: Partial<Omit<Hello, 'verb' | 'servos'>> = {},
  ) {
    this.hello = {
      verb: 'HELLO',
      version: PROTOCOL_VERSION,
      identity: 'limber-virtual',
      servos: arm.geometry.links.length,
      min: -18_000,
      max: 18_000,
      topSpeed: MAX_NUMBER,
      feedback: true,
      ...declared,
    };
    arm.drivenBy(() => this.advance());
  }

  /** Whether any servo is on. */
  get energised(): boolean {
    return this.phase !== 'OFF';
  }

  powerOn(send: (frame: Uint8Array) => void): void {
    this.advance();
    this.send = send;
    this.split = splitLines(MAX_LINE, (line) => this.hear(line));
    this.restart('BOOT');
  }

  receive(bytes: Uint8Array): void {
    this.split(bytes);
  }

  dispose(): void {
    this.release();
  }

  private hear(line: string): void {
    const frame = decodeFrame('>', line);
    if (!frame?.sequence) return;
    this.advance();
    this.say(frame.sequence, this.answer(frame.sequence, decodeCommand(frame.words)));
    this.cancelWatchdog();
    if (!this.energised) return;
    this.cancelWatchdog = startDeadline(WATCHDOG_MS, () => {
      this.advance();
      this.restart('WATCHDOG');
    });
  }

  private answer(sequence: number, command: Command | Refusal): Reply {
    if (typeof command === 'string') return { verb: 'ERROR', refusal: command };
    if (command.verb === 'HELLO') {
      this.release();
      this.reset = undefined;
      this.lastSequence = sequence;
      return this.hello;
    }
    if (this.reset) return { verb: 'RESET', cause: this.reset };
    const refusal = sequence === this.lastSequence ? undefined : this.obey(command, sequence);
    if (refusal) return { verb: 'ERROR', refusal };
    this.lastSequence = sequence;
    return this.state();
  }

  private obey(command: Command, sequence: number): Refusal | undefined {
    if (command.verb === 'ON') return this.energise(command.servo, command.angle);
    if (command.verb === 'MOVE') return this.startMove(command.speed, command.angles, sequence);
    if (command.verb === 'OFF') this.release();
    if (command.verb === 'STOP' && this.energised) this.halt('HOLDING');
    return undefined;
  }

  private energise(servo: number, angle: number): Refusal | undefined {
    const { servos, feedback } = this.hello;
    if (servo < 0 || servo >= servos || (!feedback && !this.reaches(angle))) return 'RANGE';
    if (this.commanded[servo] === null) this.command(servo, feedback ? this.measure(servo) : angle);
    if (!this.energised) this.phase = 'HOLDING';
    return undefined;
  }

  private startMove(speed: number, goal: Goal, sequence: number): Refusal | undefined {
    const legs = goal.flatMap((to, servo) => (to === null ? [] : [{ servo, from: this.commanded[servo] ?? 0, to }]));
    if (speed < 1 || goal.length > this.hello.servos || !legs.every(({ to }) => this.reaches(to))) return 'RANGE';
    if (!this.energised || legs.some(({ servo }) => this.commanded[servo] === null)) return 'OFF';
    const furthest = Math.max(0, ...legs.map(({ from, to }) => Math.abs(to - from)));
    const ms = (1000 * furthest) / Math.min(speed, this.hello.topSpeed);
    this.halt('MOVING');
    this.move = { sequence, legs, startedAt: performance.now(), ms };
    this.watch(this.move);
    return undefined;
  }

  private watch(move: Move): void {
    const left = move.startedAt + move.ms - performance.now();
    this.tick = setTimeout(
      () => {
        this.advance();
        if (this.move) this.watch(move);
      },
      Math.min(Math.max(Math.ceil(left), 1), TICK_MS),
    );
  }

  /** Turns the shafts to where they are by now, and reports the end of the move. */
  private advance(): void {
    if (!this.move) return;
    const { sequence, legs, startedAt, ms } = this.move;
    const due = ms ? Math.min((performance.now() - startedAt) / ms, 1) : 1;
    // However late this call is, the move got no further than the share at which a jam would have been noticed.
    const measured = this.hello.feedback ? legs : [];
    const noticed = measured
      .filter(({ servo }) => this.arm.jammed.has(servo))
      .map(({ servo, from, to }) => (Math.abs(this.measure(servo) - from) + MOVING_LAG) / Math.abs(to - from));
    const share = Math.min(due, ...noticed);
    for (const { servo, from, to } of legs) this.command(servo, Math.round(from + share * (to - from)));
    if (share === due && due < 1) return;

    const lag = (servo: number): number => Math.abs(this.measure(servo) - Number(this.commanded[servo]));
    const jams = measured.map(({ servo }) => servo).filter((servo) => lag(servo) > FINAL_LAG);
    for (const servo of jams) this.commanded[servo] = this.measure(servo);
    this.halt(jams.length ? 'JAMMED' : 'ARRIVED', jams);
    this.say(sequence, this.state());
  }

  private halt(phase: Phase, jams: number[] = []): void {
    clearTimeout(this.tick);
    this.move = undefined;
    this.phase = phase;
    this.jams = jams;
  }

  private release(): void {
    this.halt('OFF');
    this.cancelWatchdog();
    this.commanded = Array.from({ length: this.hello.servos }, () => null);
  }

  private restart(cause: ResetCause): void {
    this.release();
    this.reset = cause;
    this.say(0, { verb: 'RESET', cause });
  }

  private command(servo: number, angle: number): void {
    this.commanded[servo] = angle;
    this.arm.turn(servo, angle / UNITS_PER_RADIAN);
  }

  private measure(servo: number): number {
    return Math.round(this.arm.shaft(servo) * UNITS_PER_RADIAN);
  }

  private reaches(angle: number): boolean {
    return angle >= this.hello.min && angle <= this.hello.max;
  }

  private state(): State {
    const servos = this.commanded.map((angle, servo) => ({
      angle: this.hello.feedback ? this.measure(servo) : angle,
      jammed: this.jams.includes(servo),
    }));
    return { verb: 'STATE', phase: this.phase, servos };
  }

  private say(sequence: number, reply: Reply): void {
    this.send(Buffer.from(`${encodeFrame('<', { sequence, words: encodeReply(reply) })}\n`));
  }
}
