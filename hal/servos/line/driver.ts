import type { LimberError } from '../../../base/errors.ts';
import { clamp } from '../../../base/plane.ts';
import {
  type Command,
  type Goal,
  type Hello,
  MAX_NUMBER,
  type Reply,
  type State,
  UNITS_PER_RADIAN,
} from '../../../firmware-protocol/line/messages.ts';
import type { DeviceListener } from '../../device.ts';
import type { Angles, Range } from '../../model/geometry.ts';
import { startDeadline } from '../../serial/deadline.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import { ENERGISE_MS, pause } from '../pacing.ts';
import type { JointOutcome, MoveOptions, ServoAbilities, ServoStatus, Servos } from '../servos.ts';
import { boardError, notConnected, refusalError, resetError, stopped } from './errors.ts';
import { LineSession } from './session.ts';
import type { LineServosSettings } from './settings.ts';

const HEARTBEAT_MS = 200;
const MOVING_HEARTBEAT_MS = 40;
/** A move's deadline is on its progress, since only the board knows how long it needs. */
const STALL_MS = 3000;

const toUnits = (radians: number): number => Math.round(radians * UNITS_PER_RADIAN);
const toRadians = (units: number): number => units / UNITS_PER_RADIAN;

/** Servos on a board that speaks Limber's line protocol (firmware-protocol/line/PROTOCOL.md). */
export class LineServos implements Servos {
  readonly abilities: ServoAbilities = { feedback: false, watchdog: true, confirmedStop: true };
  travel?: Range[];

  private readonly link: SerialLink;
  private readonly session: LineSession;
  private listener?: DeviceListener;
  private board?: Hello;
  private state?: State;
  /** Why nothing but `connect` can work now. */
  private failure?: LimberError = notConnected();
  private readonly retired = new Map<number, number>();
  private heartbeat?: NodeJS.Timeout;
  /** During a move: called whenever the state or the failure changes. */
  private watchMove?: () => void;

  constructor(
    private readonly settings: LineServosSettings,
    private readonly joints: number,
    binding?: SerialBinding,
  ) {
    this.link = new SerialLink(settings, binding);
    // A command and its reply each have about 20 bytes and 7 a joint, of 10 bits each.
    const roundTripMs = (2 * (20 + 7 * joints) * 10_000) / settings.baud;
    this.session = new LineSession(this.link, 75 + roundTripMs, {
      packet: (direction, line) => this.listener?.packet(direction, line),
      reply: (reply) => this.hear(reply),
      failed: (error) => this.fail(error),
    });
  }

  async connect(listener: DeviceListener): Promise<void> {
    await this.close();
    this.listener = listener;
    await this.session.open();
    try {
      const board = this.check(await this.session.request({ verb: 'HELLO' }));
      this.board = board;
      this.abilities.feedback = board.feedback;
      this.travel = Array.from({ length: this.joints }, () => ({
        min: toRadians(board.min),
        max: toRadians(board.max),
      }));
      this.failure = undefined;
      await this.ask({ verb: 'PING' });
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  async enable(assumed: Angles, signal: AbortSignal): Promise<void> {
    const { feedback } = this.abilities;
    for (let servo = 0; servo < this.joints; servo++) {
      if (this.retired.has(servo)) continue;
      await this.ask({ verb: 'ON', servo, angle: feedback ? 0 : toUnits(assumed[servo]) }, signal);
      if (!feedback) await pause(ENERGISE_MS, signal);
    }
    signal.throwIfAborted();
  }

  async disable(): Promise<void> {
    if (!this.link.isOpen) throw this.failure;
    await this.session.request({ verb: 'OFF' });
  }

  async move(goal: Angles, { speed, signal }: MoveOptions): Promise<JointOutcome[]> {
    const angles = goal.map((angle, joint) => (this.retired.has(joint) ? null : toUnits(angle)));
    await this.ask({ verb: 'MOVE', speed: clamp(toUnits(speed), 1, MAX_NUMBER), angles }, signal);
    const { phase, servos } = await this.untilStill(angles, signal);
    if (phase !== 'ARRIVED' && phase !== 'JAMMED') throw stopped();

    return servos.slice(0, this.joints).map(({ angle, jammed }, joint) => {
      const arrived = phase === 'ARRIVED' || angles[joint] === null || angles[joint] === angle;
      const measured = jammed ? 'jammed' : arrived ? 'arrived' : 'halted';
      return { outcome: this.abilities.feedback ? measured : 'unknown', angle: this.angleOf(joint) ?? goal[joint] };
    });
  }

  async stop(): Promise<boolean> {
    if (!this.link.isOpen || !this.board) return false;
    const reply = await this.session.stop().catch(() => undefined);
    // A board that has reset has released its servos, and refuses to move them.
    return reply?.verb === 'RESET' || (reply?.verb === 'STATE' && reply.phase !== 'MOVING');
  }

  pose(): Angles | null {
    const angles = Array.from({ length: this.joints }, (_, joint) => this.angleOf(joint));
    return angles.every((angle) => angle !== null) ? angles : null;
  }

  async status(): Promise<ServoStatus[]> {
    await this.ask({ verb: 'PING' });
    return Array.from({ length: this.joints }, (_, joint) => ({ angle: this.angleOf(joint) }));
  }

  retire(joint: number, angle: number): void {
    this.retired.set(joint, angle);
  }

  async close(): Promise<void> {
    this.endConversation(notConnected());
    // If this does not get through, the board's watchdog releases the servos.
    await this.disable().catch(() => {});
    await this.release();
  }

  private async release(): Promise<void> {
    this.endConversation(notConnected());
    await this.link.close();
  }

  private check(reply: Reply): Hello {
    const wrong = (problem: string): LimberError => boardError('device-error', this.link.path, problem);
    if (reply.verb !== 'HELLO') throw wrong(`answered HELLO with ${reply.verb}. Check its firmware.`);
    const expected = this.settings.identity ?? this.board?.identity ?? reply.identity;
    if (reply.identity !== expected) throw wrong(`is "${reply.identity}", not "${expected}". Check the port.`);
    if (reply.servos < this.joints)
      throw wrong(`drives ${reply.servos} servos, but the arm has ${this.joints} joints.`);
    return reply;
  }

  /** Sends a command that the board must accept. */
  private async ask(command: Command, signal?: AbortSignal): Promise<void> {
    if (this.failure) throw this.failure;
    const reply = await this.session.request(command, signal);
    if (this.failure) throw this.failure;
    if (reply.verb === 'STATE') return;
    throw refusalError(this.link.path, command.verb, reply.verb === 'ERROR' ? reply.refusal : `it said ${reply.verb}`);
  }

  private untilStill(goal: Goal, signal: AbortSignal): Promise<State> {
    let closest = Number.POSITIVE_INFINITY;
    let cancelStall = (): void => {};
    const stall = (): void =>
      this.fail(boardError('device-timeout', this.link.path, 'neither moves nor ends its move.'));

    return new Promise((resolve, reject) => {
      const watch = (): void => {
        const state = this.state;
        if (state?.phase === 'MOVING' && !signal.aborted) {
          const left = distanceLeft(state, goal);
          if (left >= closest) return;
          closest = left;
          cancelStall();
          cancelStall = startDeadline(STALL_MS, stall);
          return;
        }
        cancelStall();
        signal.removeEventListener('abort', watch);
        this.watchMove = undefined;
        if (state && !signal.aborted) resolve(state);
        else reject(signal.reason ?? this.failure);
      };
      signal.addEventListener('abort', watch);
      this.watchMove = watch;
      watch();
    });
  }

  private hear(reply: Reply): void {
    if (this.failure) return;
    if (reply.verb === 'RESET') this.fail(resetError(this.link.path, reply.cause));
    if (reply.verb !== 'STATE') return;
    if (reply.servos.length < this.joints) {
      this.fail(boardError('device-error', this.link.path, `reports ${reply.servos.length} of ${this.joints} servos.`));
      return;
    }
    this.state = reply;
    this.watchMove?.();
    clearTimeout(this.heartbeat);
    // An unanswered heartbeat is reported through `fail`.
    const beat = (): unknown => this.ask({ verb: 'PING' }).catch(() => {});
    this.heartbeat = setTimeout(beat, reply.phase === 'MOVING' ? MOVING_HEARTBEAT_MS : HEARTBEAT_MS).unref();
  }

  private angleOf(joint: number): number | null {
    const angle = this.state?.servos[joint].angle ?? null;
    return this.retired.get(joint) ?? (angle === null ? null : toRadians(angle));
  }

  private fail(error: LimberError): void {
    if (this.failure) return;
    this.endConversation(error);
    this.listener?.fault(error);
  }

  private endConversation(reason: LimberError): void {
    this.failure = reason;
    this.state = undefined;
    clearTimeout(this.heartbeat);
    this.session.abandon(reason);
    this.watchMove?.();
  }
}

function distanceLeft({ servos }: State, goal: Goal): number {
  return Math.max(...goal.map((angle, joint) => (angle === null ? 0 : Math.abs(angle - (servos[joint].angle ?? 0)))));
}
