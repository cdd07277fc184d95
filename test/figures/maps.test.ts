import { lab, rgb } from 'd3-color';
import { decode } from 'fast-png';
import { renderToString } from 'preact-render-to-string';
import { describe, expect, test } from 'vitest';
import { distance } from '../../base/plane.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { eliteCount } from '../../src/archive/archive.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { archiveFigure, priorLayer } from '../../src/figures/archive-figures.tsx';
import { performanceLayer, scoreLayer } from '../../src/figures/layer.ts';
import { runMaps } from '../../src/figures/run-maps.ts';
import { fullArchive, simulatedRun } from './runs.ts';

const pngOf = (url) => decode(Buffer.from(url.split(',')[1], 'base64'));

/** The level of the pixel that shows this point of the plane. */
function levelAt({ image, extent }, { x, y }) {
  const { data, width } = pngOf(image);
  const index = (value) => Math.floor(((value + extent) / (2 * extent)) * width);
  return data[index(-y) * width + index(x)];
}

describe('a map', () => {
  test('has one pixel for each elite, and is darkest at the target and not at its mirror images', async () => {
    const archive = await fullArchive();
    const layer = priorLayer(archive, { x: 0.3, y: 0.4 });
    expect(pngOf(layer.image).data.filter(Boolean)).toHaveLength(eliteCount(archive));
    expect(levelAt(layer, { x: 0.3, y: 0.4 })).toBeGreaterThan(252);
    expect(levelAt(layer, { x: -0.3, y: 0.4 })).toBeLessThan(150);
    expect(levelAt(layer, { x: 0.3, y: -0.3 })).toBeLessThan(150);
    expect(levelAt(layer, { x: 0.65, y: 0.65 })).toBe(0);
  });

  test('shows performance on a logarithmic scale whose lightness only falls', async () => {
    const archive = await fullArchive();
    const layer = performanceLayer(archive);
    const middle = -Math.sqrt(layer.best * layer.worst);
    const elite = archive.performance.findIndex((value) => Math.abs(value / middle - 1) < 0.005);
    expect(levelAt(layer, { x: archive.x[elite], y: archive.y[elite] })).toBe(128);
    const lightness = pngOf(layer.bar)
      .palette.filter((_, level) => level % 5 === 1)
      .map(([r, g, b]) => lab(rgb(r, g, b)).l);
    expect(lightness).toEqual(lightness.toSorted((a, b) => b - a));
  });

  test("of a fine grid's scores is merged to 300 pixels a side, and keeps the best elite in its place", async () => {
    const archive = await buildArchive({ evaluations: 50_000, gridSize: 600, workers: 1 });
    const layer = scoreLayer(
      archive,
      archive.x.map((_, elite) => Number(elite === 777)),
      'score',
    );
    expect(pngOf(layer.image).width).toBe(300);
    expect(levelAt(layer, { x: archive.x[777], y: archive.y[777] })).toBe(255);
  });

  test.each([0, -Infinity, Number.NaN])('still shows every elite when all score %d', async (score) => {
    const archive = await fullArchive();
    const layer = scoreLayer(archive, new Float64Array(eliteCount(archive)).fill(score), 'score');
    expect(layer.worst).toBeLessThan(layer.best);
    expect(pngOf(layer.image).data.filter(Boolean)).toHaveLength(eliteCount(archive));
  });

  test('of the ground truth is titled with what geometry allows: about 1.2 cm with a joint stuck at 45°', async () => {
    const svg = renderToString(archiveFigure(await fullArchive(), { tolerance: 0.05, damage: 'stuck:4:45' }));
    const least = Number(/best elite is ([\d.]+) cm/.exec(svg)[1]);
    expect(least).toBeGreaterThanOrEqual(1.2);
    expect(least).toBeLessThan(3);
  });
});

describe("a run's maps", () => {
  test("put M-BOA's next choice on the best cell, where the next trial was then made", async () => {
    const source = await simulatedRun('10', { strategy: 'mboa', maxTrials: 4 });
    const maps = runMaps(source, [0, 1, 2, 3, 4]);
    for (const { number, controller } of source.run.trials) {
      const { layer, next } = maps[number - 1];
      expect(distance(next, tipPosition(source.run.geometry, controller.map(angleOfGene)))).toBe(0);
      expect(levelAt(layer, next)).toBe(255);
    }
    expect(maps[4].next).toBeUndefined();
    expect(runMaps(source, [3])).toEqual([maps[3]]);
  });

  test('foretell the next choice of a run that is still open', async () => {
    const source = await simulatedRun('3', { strategy: 'mboa', maxTrials: 2 });
    const open = { ...source.run, status: 'paused', trials: source.run.trials.slice(0, 1) };
    expect(runMaps({ ...source, run: open }, [1])).toEqual(runMaps(source, [1]));
  });

  test.each(['random', 'external'])('are the prior for %s, which keeps no map', async (strategy) => {
    const { run, archive } = await simulatedRun('3', { strategy: 'random', maxTrials: 1 });
    expect(runMaps({ run: { ...run, strategy }, archive }, [1])[0].layer).toEqual(priorLayer(archive, run.target));
  });
});
