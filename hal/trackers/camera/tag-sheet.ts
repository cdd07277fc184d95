import * as z from 'zod';
import { validate } from '../../../base/validate.ts';
import { loadAprilTags, TAG_CELLS } from './apriltag.ts';
import { tagIdSchema } from './settings.ts';

/** In millimetres, as is all of the sheet. It fits within the margins of both A4 and Letter paper. */
const PAGE = { width: 190, height: 245 };
const MIDDLE = { x: 95, y: 115 };

const sheetSchema = z.object({ id: tagIdSchema, size: z.number().min(10).max(140) });

/** An SVG page with one tag, whose black square is `size` millimetres wide, and a ruler to check the print by. */
export async function tagSheet(options: z.input<typeof sheetSchema>): Promise<string> {
  const { id, size } = validate(sheetSchema, options, 'tag');
  const cell = size / TAG_CELLS;
  const margin = size / 2 + cell;
  // One path, because separate squares leave hairlines between them.
  const ink = (await loadAprilTags())
    .pattern(id)
    .flatMap((row, y) => row.map((white, x) => (white ? '' : `M${x} ${y}h1v1h-1z`)))
    .join('');
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${PAGE.width}mm" height="${PAGE.height}mm" viewBox="0 0 ${PAGE.width} ${PAGE.height}" font-family="sans-serif" font-size="4" text-anchor="middle">
<rect width="${PAGE.width}" height="${PAGE.height}" fill="white"/>
<g transform="translate(${MIDDLE.x} ${MIDDLE.y})">
<path d="${ink}" transform="translate(${-size / 2} ${-size / 2}) scale(${cell})"/>
<rect x="${-margin}" y="${-margin}" width="${2 * margin}" height="${2 * margin}" fill="none" stroke="#bbb" stroke-width="0.2" stroke-dasharray="2 2"/>
<path d="M0 ${-margin}v-14m-3 4l3 -4l3 4M0 ${margin}v8" fill="none" stroke="black" stroke-width="0.4"/>
<text y="${-margin - 17}">Along the last link, away from the base</text>
</g>
<text x="${MIDDLE.x}" y="220">AprilTag 36h11 number ${id}, ${size} mm. Cut on the dashed line: the white margin is needed.</text>
<path d="M45 228v4h100v-4" fill="none" stroke="black" stroke-width="0.3"/>
<text x="${MIDDLE.x}" y="238">100 mm, if printed at actual size</text>
</svg>
`;
}
