import type { Point } from '../../base/plane.ts';
import type { DeviceListener } from '../device.ts';

/** One sighting of the marker, in the tracker's own coordinates. */
export interface Sample extends Point {
  /** A second point on the marker, ahead of its centre, from trackers that see which way it faces. */
  ahead?: Point;
}

export interface Reading {
  samples: Sample[];
  /** Why there are no samples: the marker is hidden, or the stream is stale or frozen. */
  missing?: string;
  /** Not a digit has changed since the last reading that had samples. Only the rig knows whether it should have. */
  unchanged?: boolean;
}

export interface TrackerStatus {
  /** Why the tracker is not delivering; a hidden marker is not a problem with the tracker. */
  problem?: string;
  /** Whether the marker was in its latest report. */
  visible: boolean;
  /** Reports a second, lately. */
  rate?: number;
}

/** Whatever sees the arm's tip. It knows nothing of the arm's frame: the rig converts and averages its samples. */
export interface Tracker {
  /** Whether its y axis is reversed as seen from above, where its kind settles that. */
  readonly mirrored?: boolean;

  /** Opens the device, or finds it again after a fault. Fails with a `LimberError` that has a hardware code. */
  connect(listener: DeviceListener): Promise<void>;

  /**
   * Gathers samples captured after this call began, waiting out the tracker's latency. At its deadline it resolves
   * with what it has, perhaps nothing, and never with an older position. Rejects with the signal's reason once it
   * aborts, or with a hardware code if the device is gone.
   */
  read(signal: AbortSignal): Promise<Reading>;

  /** How the tracker is doing now, with no I/O. */
  status(): TrackerStatus;

  /** Never rejects. */
  close(): Promise<void>;
}
