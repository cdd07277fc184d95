import { setTimeout as sleep } from 'node:timers/promises';
import { LimberError } from '../../../base/errors.ts';
import { clamp } from '../../../base/plane.ts';
import {
  type Command,
  type Hello,
  MAX_NUMBER,
  type Reply,
  type ResetCause,
  type State,
  UNITS_PER_RADIAN,
} from '../../../firmware-protocol/line/messages.ts';
import type { DeviceListener } from '../../device.ts';
import type { Angles, Range } from '../../model/geometry.ts';
import { startDeadline } from '../../serial/deadline.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import type { JointOutcome, MoveOptions, ServoAbilities, ServoStatus, Servos } from '../servos.ts';
import { LineSession } from './session.ts';
import type { LineServosSettings } from './settings.ts';

const HEARTBEAT_MS = 200;
const MOVING_HEARTBEAT_MS = 40;
/** Between one hobby servo's first pulse and the next one's, so that their starting currents do not add up. */
const ENERGISE_MS = 100;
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
      await this.ask({ verb: 'ON', servo, angle: feedback ? 0 : toUnits(assumed[servo]) }, signal);
      if (!feedback) await sleep(ENERGISE_MS);
    }
    signal.throwIfAborted();
  }

  async disable(): Promise<void> {
    if (!this.link.isOpen) throw this.failure;
    await this.session.request({ verb: 'OFF' });
  }

  async move(goal: Angles, { speed, signal }: MoveOptions): Promise<JointOutcome[]> {
    const angles = goal.map(toUnits);
    await this.ask({ verb: 'MOVE', speed: clamp(toUnits(speed), 1, MAX_NUMBER), angles }, signal);
    const { phase, servos } = await this.untilStill(angles, signal);
    if (phase !== 'ARRIVED' && phase !== 'JAMMED') throw new LimberError('stopped', 'The arm was stopped.');

    return angles.map((wanted, joint) => {
      const angle = servos[joint].angle ?? wanted;
      const measured = servos[joint].jammed ? 'jammed' : phase === 'ARRIVED' || angle === wanted ? 'arrived' : 'halted';
      return { outcome: this.abilities.feedback ? measured : 'unknown', angle: toRadians(angle) };
    });
  }

  async stop(): Promise<boolean> {
    if (!this.link.isOpen || !this.board) return false;
    const reply = await this.session.stop().catch(() => undefined);
    // A board that has reset has released its servos, and refuses to move them.
    return reply?.verb === 'RESET' || (reply?.verb === 'STATE' && reply.phase !== 'MOVING');
  }

  pose(): Angles | null {
    const angles = this.angles();
    return angles.every((angle) => angle !== null) ? angles : null;
  }

  async status(): Promise<ServoStatus[]> {
    await this.ask({ verb: 'PING' });
    return this.angles().map((angle) => ({ angle }));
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
    const wrong = (message: string): LimberError =>
      new LimberError('device-error', `The board on ${this.link.path} ${message}`);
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
    if (reply.verb !== 'ERROR') return;
    const reason = REFUSALS[reply.refusal] ?? reply.refusal;
    throw new LimberError('device-error', `The board on ${this.link.path} refused ${command.verb}: ${reason}.`);
  }

  private untilStill(goal: number[], signal: AbortSignal): Promise<State> {
    let closest = Number.POSITIVE_INFINITY;
    let cancelStall = (): void => {};
    const stall = (): void =>
      this.fail(new LimberError('device-timeout', `The board on ${this.link.path} neither moves nor ends its move.`));

    return new Promise((resolve, reject) => {
      const watch = (): void => {
        const state = this.state;
        if (state?.phase === 'MOVING' && !signal.aborted) {
          const left = Math.max(...goal.map((angle, joint) => Math.abs(angle - (state.servos[joint].angle ?? 0))));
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
    if (reply.verb === 'RESET') this.fail(resetError(reply.cause, this.link.path));
    if (reply.verb !== 'STATE') return;
    if (reply.servos.length < this.joints) {
      const message = `The board on ${this.link.path} reports ${reply.servos.length} of ${this.joints} servos.`;
      this.fail(new LimberError('device-error', message));
      return;
    }
    this.state = reply;
    this.watchMove?.();
    clearTimeout(this.heartbeat);
    // An unanswered heartbeat is reported through `fail`.
    const beat = (): unknown => this.ask({ verb: 'PING' }).catch(() => {});
    this.heartbeat = setTimeout(beat, reply.phase === 'MOVING' ? MOVING_HEARTBEAT_MS : HEARTBEAT_MS).unref();
  }

  private angles(): (number | null)[] {
    return Array.from({ length: this.joints }, (_, joint) => {
      const angle = this.state?.servos[joint].angle ?? null;
      return angle === null ? null : toRadians(angle);
    });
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

const REFUSALS: Record<string, string> = {
  RANGE: "an angle is beyond the servo's travel",
  OFF: 'torque is off',
  ARGS: 'an angle or the speed is missing or not a number',
};

function notConnected(): LimberError {
  return new LimberError('device-lost', 'The servo board is not connected.');
}

function resetError(cause: ResetCause, path: string): LimberError {
  return cause === 'BOOT'
    ? new LimberError(
        'device-rebooted',
        `The board on ${path} rebooted, and its servos are off. Power the servos from a supply of their own.`,
      )
    : new LimberError('device-error', `The board on ${path} heard no heartbeat for a second, and released its servos.`);
}
