import type { Point } from '../../../base/plane.ts';
import { validate } from '../../../base/validate.ts';
import { METRES_PER_UNIT } from '../settings.ts';
import { HIDDEN, StreamingTracker } from '../stream.ts';
import { type PushedPosition, type PushTrackerSettings, pushedPositionSchema } from './settings.ts';

/** A tracker that is told its positions. Each comes with its age, so that no two clocks need to agree. */
export class PushTracker extends StreamingTracker {
  constructor(private readonly settings: PushTrackerSettings) {
    super(settings);
  }

  /** Throws `bad-input` for anything but a position and its age. */
  push(position: PushedPosition): void {
    const { x, y, ahead, ageMs } = validate(pushedPositionSchema, position, 'position');
    const unit = METRES_PER_UNIT[this.settings.units];
    const scaled = (point: Point): Point => ({ x: point.x * unit, y: point.y * unit });
    const hidden = x === null || y === null;
    this.report(hidden ? HIDDEN : { ...scaled({ x, y }), ...(ahead && { ahead: scaled(ahead) }) }, ageMs);
  }

  protected async open(): Promise<void> {}

  protected async release(): Promise<void> {}

  protected explainSilence(): string {
    return 'Start the client that posts to /api/tracker/positions.';
  }
}
