import { type Point, radians } from '../../../base/plane.ts';
import type { VirtualTrackerOptions } from '../tracker-options.ts';

/** The tangent of half the picture's width: a webcam's 62° field of view. */
const HALF_VIEW = 0.6;

/** A pinhole camera with Brown's radial distortion, tilted about its picture's horizontal axis. */
export class Optics {
  private readonly distance: number;
  private readonly focalLength: number;
  private readonly sin: number;
  private readonly cos: number;

  constructor(private readonly options: VirtualTrackerOptions) {
    this.distance = options.span / 2 / HALF_VIEW;
    this.focalLength = options.width / 2 / HALF_VIEW;
    this.sin = Math.sin(radians(options.tilt));
    this.cos = Math.cos(radians(options.tilt));
  }

  /** The pixel that shows a point of the table. */
  toPixel({ x, y }: Point): Point {
    const { width, height, distortion } = this.options;
    const depth = this.distance + y * this.sin;
    const [across, up] = [x / depth, (y * this.cos) / depth];
    const zoom = this.focalLength * (1 + distortion * (across * across + up * up));
    return { x: (width - 1) / 2 + zoom * across, y: (height - 1) / 2 - zoom * up };
  }

  /** The point of the table that a pixel shows. */
  toTable(column: number, row: number): Point {
    const { width, height, distortion } = this.options;
    const across = (column - (width - 1) / 2) / this.focalLength;
    const up = ((height - 1) / 2 - row) / this.focalLength;
    // Newton's method for the factor f that undoes the distortion: f + k·r²·f³ = 1.
    const bend = distortion * (across * across + up * up);
    let factor = 1;
    for (let step = 0; step < 4; step++) {
      const term = bend * factor * factor;
      factor -= (factor * (1 + term) - 1) / (1 + 3 * term);
    }
    const y = (factor * up * this.distance) / (this.cos - factor * up * this.sin);
    return { x: factor * across * (this.distance + y * this.sin), y };
  }
}
