import { clamp, distance } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import type { Picture } from '../../trackers/camera/picture.ts';
import { offsetFrom } from '../../trackers/frame.ts';
import type { Marker } from '../marker-watch.ts';
import type { VirtualTrackerOptions } from '../tracker-options.ts';
import { Optics } from './optics.ts';

/** Tag 0 of the AprilTag family 36h11 (Olson, 2011), on its white paper. */
const PAPER = [
  '..........',
  '.########.',
  '.###.####.',
  '.##..#.##.',
  '.####.#.#.',
  '.####..##.',
  '.#.#...##.',
  '.#.#.#..#.',
  '.########.',
  '..........',
];
const HALF_PAPER = PAPER.length / 2;
const [INK, TABLE, WHITE] = [30, 170, 225];
/** A webcam's noise, in grey levels. */
const GRAIN = 2;
const GRAIN_SHIFTS = 65_536;
/** The width of the blur, in pixels. */
const BLUR = 1.5;

/** Draws what a camera sees of the tag: blurred a little, and grainy. */
export class Renderer {
  private readonly optics: Optics;
  private readonly random: Random;
  /** Longer than a picture, so that each picture is a different slice of it. */
  private readonly grainyTable: Uint8Array;

  constructor(private readonly options: VirtualTrackerOptions) {
    this.optics = new Optics(options);
    this.random = new Random(options.seed, 'camera');
    this.grainyTable = new Uint8Array(options.width * options.height + GRAIN_SHIFTS).map(() =>
      Math.round(TABLE + this.random.normal(GRAIN)),
    );
  }

  render(marker: Marker | null): Picture {
    const { width, height } = this.options;
    const shift = this.random.below(GRAIN_SHIFTS);
    const picture = { width, height, pixels: this.grainyTable.slice(shift, shift + width * height) };
    if (marker) this.drawTag(picture, marker);
    return picture;
  }

  private drawTag({ width, height, pixels }: Picture, marker: Marker): void {
    const cell = this.options.tagSize / (PAPER.length - 2);
    const reach = (HALF_PAPER + 1) * cell;
    const corners = [-reach, reach].flatMap((ahead) =>
      [-reach, reach].map((right) => this.optics.toPixel(offsetFrom(marker, marker.heading, { ahead, right }))),
    );
    const [columns, rows] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [left, right] = [Math.max(0, Math.floor(Math.min(...columns))), Math.min(width - 1, Math.max(...columns))];
    const [top, bottom] = [Math.max(0, Math.floor(Math.min(...rows))), Math.min(height - 1, Math.max(...rows))];
    const blur = Math.min(1, (BLUR * 2 * reach) / cell / distance(corners[0], corners[1]));
    const [sin, cos] = [Math.sin(marker.heading) / cell, Math.cos(marker.heading) / cell];

    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const seen = this.optics.toTable(column, row);
        const [x, y] = [seen.x - marker.x, seen.y - marker.y];
        const shade = blurredShade(HALF_PAPER + x * cos - y * sin, HALF_PAPER - x * sin - y * cos, blur);
        pixels[row * width + column] += Math.round(shade - TABLE);
      }
    }
  }
}

/** The mean shade of a square of side `blur` on the paper, all measured in cells from its top left corner. */
function blurredShade(across: number, down: number, blur: number): number {
  const [column, row] = [Math.round(across), Math.round(down)];
  const rightShare = clamp(0.5 + (across - column) / blur, 0, 1);
  const lowerShare = clamp(0.5 + (down - row) / blur, 0, 1);
  const inRow = (at: number): number => shadeOf(at, column - 1) * (1 - rightShare) + shadeOf(at, column) * rightShare;
  return inRow(row - 1) * (1 - lowerShare) + inRow(row) * lowerShare;
}

function shadeOf(row: number, column: number): number {
  if (!(Math.min(row, column) >= 0 && Math.max(row, column) < PAPER.length)) return TABLE;
  return PAPER[row][column] === '#' ? INK : WHITE;
}
