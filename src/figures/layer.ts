import { extent, quantile } from 'd3-array';
import { rgb } from 'd3-color';
import { scaleLinear, scaleLog } from 'd3-scale';
import { interpolateYlGnBu } from 'd3-scale-chromatic';
import { encode } from 'fast-png';
import type { MapLayer } from '../api/maps.ts';
import type { Archive } from '../archive/archive.ts';
import { cellAlong, gridOf } from '../archive/grid.ts';

/** A pixel is one byte: 0 where there is no elite, and otherwise a level from the worst, 1, to the best. */
const LEVELS = 255;
const FINEST_SCORE_GRID = 300;

type Key = Omit<MapLayer, 'image' | 'bar' | 'extent'>;

/**
 * ColorBrewer's yellow-green-blue darkens steadily, so it reads the same in grey and under colour blindness. Its
 * palest end is left out, to keep poor cells apart from empty ones.
 */
function palette(emphasis: number): number[][] {
  const colors = Array.from({ length: LEVELS }, (_, level) => {
    const { r, g, b } = rgb(interpolateYlGnBu(0.1 + 0.82 * (level / (LEVELS - 1)) ** emphasis));
    return [r, g, b, 255];
  });
  return [[255, 255, 255, 0], ...colors];
}

/** On a linear scale, most of the colours go to the best values, among which a strategy chooses. */
const PALETTES = { linear: palette(2), log: palette(1) };

function dataUrl(data: Uint8Array, width: number, scale: MapLayer['scale']): string {
  const png = encode({ data, width, height: data.length / width, channels: 1, palette: PALETTES[scale] });
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
}

/** Draws one value for each elite. Values beyond `worst` or `best` take that end's colour. */
function drawLayer(archive: Archive, values: Float64Array, key: Key, grid = gridOf(archive)): MapLayer {
  const { size } = grid;
  const level = (key.scale === 'log' ? scaleLog() : scaleLinear()).domain([key.worst, key.best]);
  level.range([1, LEVELS]).clamp(true).unknown(1);
  const pixels = new Uint8Array(size * size);
  values.forEach((value, elite) => {
    const pixel = (size - 1 - cellAlong(grid, archive.y[elite])) * size + cellAlong(grid, archive.x[elite]);
    // A pixel that holds several elites shows the best.
    pixels[pixel] = Math.max(pixels[pixel], Math.round(level(value)));
  });
  const bar = Uint8Array.from({ length: LEVELS }, (_, row) => LEVELS - row);
  return { ...key, extent: grid.extent, image: dataUrl(pixels, size, key.scale), bar: dataUrl(bar, 1, key.scale) };
}

/** Higher is better. A run has a score map for each trial, so a fine grid's cells are merged to keep its report small. */
export function scoreLayer(archive: Archive, scores: Float64Array, label: string): MapLayer {
  const [worst = 0, best = 0] = extent(scores.filter(Number.isFinite));
  const grid = gridOf(archive);
  const size = Math.ceil(grid.size / Math.ceil(grid.size / FINEST_SCORE_GRID));
  const key = { label, scale: 'linear', worst: worst < best ? worst : best - 1, best } as const;
  return drawLayer(archive, scores, key, { ...grid, size });
}

/** Lower is better. */
export function distanceLayer(archive: Archive, distances: Float64Array, label: string): MapLayer {
  const worst = distances.reduce((most, value) => Math.max(most, value), 0) || 1;
  return drawLayer(archive, distances, { label, scale: 'linear', worst, best: 0 });
}

/** Performance is at most 0, which a logarithmic scale cannot hold, so the best hundredth share one colour. */
export function performanceLayer(archive: Archive): MapLayer {
  const { performance } = archive;
  const best = Math.min(quantile(performance, 0.99) ?? 0, -1e-6);
  const worst = performance.reduce((least, value) => Math.min(least, value), 10 * best);
  return drawLayer(archive, performance, { label: 'performance', scale: 'log', worst, best });
}
