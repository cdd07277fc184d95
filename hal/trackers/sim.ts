import { Random } from '../../base/random.ts';
import type { VirtualArm } from '../virtual/arm.ts';
import type { Reading, Tracker, TrackerStatus } from './tracker.ts';

/** Sees the simulated tip at once, with Gaussian noise of `noise` metres on each axis. */
export class SimTracker implements Tracker {
  private readonly random: Random;

  constructor(
    private readonly arm: VirtualArm,
    private readonly noise = 0,
    seed = 0,
  ) {
    this.random = new Random(seed, 'tracker noise');
  }

  async connect(): Promise<void> {}

  async read(signal: AbortSignal): Promise<Reading> {
    signal.throwIfAborted();
    const { x, y } = this.arm.tip();
    return { samples: [{ x: x + this.random.normal(this.noise), y: y + this.random.normal(this.noise) }] };
  }

  status(): TrackerStatus {
    return { visible: true };
  }

  async close(): Promise<void> {}
}
