import { round } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { MAX_SEQUENCE } from '../../firmware-protocol/line/frame.ts';
import { encodeTrackerLine } from '../../firmware-protocol/line/tracker.ts';
import { METRES_PER_UNIT } from '../trackers/settings.ts';
import type { VirtualArm } from './arm.ts';
import { watchMarker } from './marker-watch.ts';
import type { VirtualTrackerOptions } from './tracker-options.ts';
import type { VirtualDevice } from './wire.ts';

/** A serial tracker that sees where the virtual arm really is. `options.glitch` may be changed at any time. */
export class VirtualLineTracker implements VirtualDevice {
  readonly baud = 115_200;
  private readonly random: Random;
  private looks = 0;
  private stop?: () => void;

  constructor(
    private readonly arm: VirtualArm,
    readonly options: VirtualTrackerOptions,
  ) {
    this.random = new Random(options.seed, 'line tracker');
  }

  powerOn(send: (frame: Uint8Array) => void): void {
    this.dispose();
    this.looks = 0;
    this.stop = watchMarker(this.arm, this.options, (marker) => Buffer.from(this.lineFor(marker)), send);
  }

  receive(): void {}

  dispose(): void {
    this.stop?.();
  }

  private lineFor(marker: Point | null): string {
    const { noise, units, decimals, mirror, plain } = this.options;
    const measure = (metres: number): number =>
      round((metres + this.random.normal(noise)) / METRES_PER_UNIT[units], decimals);
    const position = marker && { x: measure(marker.x), y: measure(mirror ? -marker.y : marker.y) };
    if (plain) return position ? `${position.x},${position.y}\r\n` : 'nan,nan\r\n';
    return `${encodeTrackerLine({ sequence: this.looks++ % (MAX_SEQUENCE + 1), position })}\n`;
  }
}
