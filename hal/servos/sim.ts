import type { Angles } from '../model/geometry.ts';
import type { VirtualArm } from '../virtual/arm.ts';
import type { JointOutcome, MoveOptions, ServoStatus, Servos } from './servos.ts';

/** Ideal servos: exact and instant. */
export class SimServos implements Servos {
  readonly abilities = { feedback: true, watchdog: true, confirmedStop: true };

  constructor(private readonly arm: VirtualArm) {}

  async connect(): Promise<void> {}

  async enable(_assumed: Angles, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
  }

  async disable(): Promise<void> {}

  async move(goal: Angles, { signal }: MoveOptions): Promise<JointOutcome[]> {
    signal.throwIfAborted();
    return goal.map((wanted, servo) => {
      const angle = this.arm.turn(servo, wanted);
      return { outcome: angle === wanted ? 'arrived' : 'jammed', angle };
    });
  }

  async stop(): Promise<boolean> {
    return true;
  }

  pose(): Angles {
    return this.arm.geometry.links.map((_, servo) => this.arm.shaft(servo));
  }

  async status(): Promise<ServoStatus[]> {
    return this.pose().map((angle) => ({ angle }));
  }

  async close(): Promise<void> {}
}
