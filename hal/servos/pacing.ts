import { clamp } from '../../base/plane.ts';
import type { Angles } from '../model/geometry.ts';

/** One frame of a hobby servo's pulses. */
export const TICK_MS = 20;
/** Between one hobby servo's first pulse and the next one's, so that their starting currents do not add up. */
export const ENERGISE_MS = 100;

/** Waits, and rejects with the signal's reason as soon as it aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(
      () => {
        signal?.removeEventListener('abort', abort);
        resolve();
      },
      Math.max(1, Math.ceil(ms)),
    );
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/**
 * Cuts a move into small steps along the straight line in joint space, so that a dead host leaves a still arm. A host
 * that stalls makes the move take longer; it never makes a step bigger.
 */
export class Pacer {
  readonly durationMs: number;
  private elapsedMs = 0;
  private steppedAt = performance.now();

  /**
   * `leadMs` is how far each step runs ahead of where the arm should be by then. Servos that limit their own speed need
   * a lead to move smoothly; those that do not need none.
   */
  constructor(
    private readonly from: Angles,
    private readonly to: Angles,
    speed: number,
    private readonly leadMs = 0,
  ) {
    const furthest = Math.max(0, ...to.map((angle, joint) => Math.abs(angle - from[joint])));
    this.durationMs = (1000 * furthest) / speed;
  }

  /** Whether the last step was the goal itself. */
  get done(): boolean {
    return this.elapsedMs + this.leadMs >= this.durationMs;
  }

  /** The time from the last step until the arm should arrive. */
  get remainingMs(): number {
    return Math.max(0, this.durationMs - this.elapsedMs);
  }

  /** The pose to send now. While `waiting` for a joint that lags, it stays the same. */
  step(waiting = false): Angles {
    const now = performance.now();
    if (!waiting) this.elapsedMs += Math.min(now - this.steppedAt, Math.max(this.leadMs, 2 * TICK_MS));
    this.steppedAt = now;
    if (this.done) return this.to;
    const share = (this.elapsedMs + this.leadMs) / this.durationMs;
    return this.from.map((angle, joint) => angle + share * (this.to[joint] - angle));
  }

  /** Waits for the next step. Steps come closer together around the time at which the arm should arrive. */
  nextTick(signal: AbortSignal): Promise<void> {
    const due = this.steppedAt + clamp(Math.abs(this.durationMs - this.elapsedMs), 1, TICK_MS);
    return pause(due - performance.now(), signal);
  }
}
