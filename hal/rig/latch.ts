import { LimberError } from '../../base/errors.ts';

export type RigState = 'disabled' | 'ready' | 'moving' | 'stopped' | 'faulted';
export type DeviceName = 'servos' | 'tracker';

/** Whether the arm may move, and why not. */
export class Latch {
  enabled = false;
  moving = false;
  closed = false;
  /** Counts stops and faults, so that a reset can tell that one came while it was under way. */
  trips = 0;
  private stopped = false;
  readonly faults = new Map<DeviceName, LimberError>();

  get state(): RigState {
    if (this.stopped) return 'stopped';
    if (this.faults.size > 0) return 'faulted';
    if (!this.enabled) return 'disabled';
    return this.moving ? 'moving' : 'ready';
  }

  get fault(): LimberError | undefined {
    return this.faults.values().next().value;
  }

  stop(): void {
    this.trips++;
    this.stopped = true;
  }

  /** The first fault of a device is kept, since later ones follow from it. */
  fail(device: DeviceName, error: LimberError): void {
    this.trips++;
    if (!this.faults.has(device)) this.faults.set(device, error);
  }

  clear(): void {
    this.stopped = false;
    this.faults.clear();
  }

  requireClear(): void {
    if (this.stopped) throw new LimberError('stopped', 'The emergency stop is latched. Reset the rig, then enable it.');
    if (this.closed) throw new LimberError('wrong-state', 'The rig is closed.');
    const { fault } = this;
    if (fault) throw new LimberError(fault.code, `The rig is faulted until it is reset: ${fault.message}`);
  }

  requireEnabled(): void {
    this.requireClear();
    if (!this.enabled) throw new LimberError('wrong-state', 'The rig is disabled. Enable it first.');
  }
}
