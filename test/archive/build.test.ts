import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { collides, ELITE_MARGIN, withinStops } from '../../hal/model/collisions.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../../hal/model/geometry.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { archiveInfo, controllerAt, eliteCount, performanceOf } from '../../src/archive/archive.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { cellOf, gridOf } from '../../src/archive/grid.ts';
import { Breeder } from '../../src/archive/map-elites/breeder.ts';
import { Elites, GENE, jointField, shareElites } from '../../src/archive/map-elites/elites.ts';
import { recipeOf } from '../../src/archive/recipe.ts';

const controllers = (archive) => Array.from(archive.x, (_, elite) => controllerAt(archive, elite));
const poses = (archive) => controllers(archive).map((controller) => controller.map(angleOfGene));
const bits = ({ genes, x, y, performance }) =>
  Buffer.from(Float64Array.from([...genes, ...x, ...y, ...performance]).buffer).toString('hex');

function expectExact(archive) {
  const cells = new Set();
  const wrong = controllers(archive).filter((controller, elite) => {
    const { x, y } = tipPosition(archive.geometry, controller.map(angleOfGene));
    cells.add(cellOf(gridOf(archive), x, y));
    return x !== archive.x[elite] || y !== archive.y[elite] || performanceOf(controller) !== archive.performance[elite];
  });
  expect(wrong).toEqual([]);
  expect(cells.size).toBe(eliteCount(archive));
}

describe('MAP-Elites', () => {
  it.each([
    [2e6, 23_690, -0.00564],
    [2e7, 23_775, -0.00541],
  ])("with collisions allowed, %d evaluations give the notebook's archive", async (evaluations, cells, mean) => {
    const info = archiveInfo(await buildArchive({ evaluations, allowCollisions: true }));
    expect(Math.abs(info.cells / cells - 1)).toBeLessThan(0.002);
    expect(Math.abs(info.meanPerformance / mean - 1)).toBeLessThan(0.02);
  });

  it('by default stores exact elites, one a cell, that all keep the margin', async () => {
    const archive = await buildArchive();
    expect(eliteCount(archive)).toBeGreaterThan(23_500);
    expectExact(archive);
    expect(poses(archive).filter((angles) => collides(DEFAULT_GEOMETRY, angles, ELITE_MARGIN))).toEqual([]);
  });

  it('gives the same bits on any number of workers, and others for another seed', async () => {
    const build = async (options) => bits(await buildArchive({ evaluations: 1_000_003, gridSize: 60, ...options }));
    const alone = await build({ workers: 1 });
    for (const workers of [2, 3, 7]) expect((await build({ workers })) === alone).toBe(true);
    expect((await build({ workers: 2, seed: 1 })) === alone).toBe(false);
  });

  it('keeps a long, uneven arm within its stops and away from a wall', async () => {
    const geometry = {
      links: [0.4, 0.3, 0.2, 0.2, 0.1],
      linkWidth: 0.03,
      stops: [-20, -30, -140, -60, 10].map((min) => ({ min: radians(min), max: radians(70) })),
      keepOuts: [{ x: { min: 0.5, max: 0.6 }, y: { min: -2, max: 2 } }],
    };
    const archive = await buildArchive({ geometry, evaluations: 200_000, gridSize: 80 });
    expect(archive.geometry).toBe(geometry);
    expectExact(archive);
    expect(Math.max(...archive.y)).toBeGreaterThan(1.15);
    expect(Math.max(...archive.x)).toBeGreaterThan(0.45);
    const allowed = (angles) => withinStops(geometry, angles) && !collides(geometry, angles, ELITE_MARGIN);
    expect(poses(archive).every(allowed)).toBe(true);
  });

  it.each([1, 2, 32])('builds for an arm of %d joints', async (joints) => {
    const archive = await buildArchive({ geometry: uniformGeometry(joints), evaluations: 20_000, gridSize: 30 });
    expect(eliteCount(archive)).toBeGreaterThan(30);
    expectExact(archive);
  });

  it('tries exactly as many controllers as it is told, on a grid of the given extent', async () => {
    const settings = { gridSize: 1000, gridExtent: 0.65, allowCollisions: true, workers: 1 };
    const archive = await buildArchive({ ...settings, evaluations: 7 });
    expect(archiveInfo(archive)).toMatchObject({ cells: 7, gridExtent: 0.65 });
    const everyGene = { ...settings, randomStarts: 20, mutationRate: 1, mutationEta: 0 };
    expect(eliteCount(await buildArchive({ ...everyGene, evaluations: 50 }))).toBe(50);
  });

  it('goes on looking for a first parent when every random start collides', async () => {
    const wall = (min, max) => ({ x: { min, max }, y: { min: -1, max: 1 } });
    const geometry = { ...DEFAULT_GEOMETRY, keepOuts: [wall(-1, -0.1), wall(0.1, 1)] };
    const build = (evaluations) => buildArchive({ geometry, randomStarts: 1, evaluations, workers: 1 });
    await expect(build(1)).rejects.toThrow("collide. Check the rig's keep-outs");
    expect(eliteCount(await build(50_000))).toBeGreaterThan(500);
  });

  it('reports progress that rises to the total', async () => {
    const reports = [];
    await buildArchive({ evaluations: 500_000, onProgress: (done, total) => reports.push(done / total) });
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toBe(1);
  });

  it("leaves the caller's thread free, so that a build of minutes can be cancelled half-way", async () => {
    const controller = new AbortController();
    const reason = new Error('enough');
    const onProgress = (done) => done > 0 && controller.abort(reason);
    await expect(buildArchive({ evaluations: 1e10, signal: controller.signal, onProgress })).rejects.toBe(reason);
    await expect(buildArchive({ signal: controller.signal })).rejects.toBe(reason);
  });

  it.each([
    [{ evaluations: 0 }, 'evaluations'],
    [{ gridsize: 10 }, 'gridsize'],
    [{ workers: 0 }, '1 to 64 workers'],
    [{ gridExtent: 0.5 }, "must exceed the arm's 0.62 m"],
    [{ geometry: uniformGeometry(32), gridSize: 1000 }, 'at most 707'],
    [{ geometry: { ...DEFAULT_GEOMETRY, links: [0.3, 0.3] } }, 'a stop for each'],
    [{ geometry: { ...uniformGeometry(1), stops: [{ min: 2, max: 3 }] } }, "Joint 0's stops"],
  ])('refuses bad options (%#) and names the cause', async (options, cause) => {
    await expect(buildArchive(options)).rejects.toThrow(cause);
  });
});

describe('children of one parent', () => {
  /** Every child wins. `asked` has its tip and performance twice: by the short cut, then by the arm model. */
  function breed(options, count, seed = 0) {
    const recipe = recipeOf({ gridSize: 4, allowCollisions: true, ...options });
    const elites = new Elites(recipe, shareElites(recipe));
    const winners = new Float64Array(count * elites.recordLength);
    const breeder = new Breeder(recipe, elites, winners);
    const genesOf = (winner) =>
      recipe.geometry.links.map((_, joint) => winners[winner * elites.recordLength + jointField(joint) + GENE]);
    breeder.begin(new Random(seed), 0);
    breeder.tryRandom(1);
    elites.offer(winners, 0);
    const parent = genesOf(0);

    const asked = [];
    elites.wouldWin = (...tipAndPerformance) => asked.push(tipAndPerformance) > 0;
    breeder.begin(new Random(seed, 'children'), 0);
    breeder.tryChildren(count);
    return { parent, asked, children: Array.from({ length: breeder.winnerCount }, (_, winner) => genesOf(winner)) };
  }

  it('get the same tip and performance from the short cut as from the arm model', () => {
    const links = fc.array(fc.double({ min: 0.02, max: 0.3, noNaN: true }), { minLength: 1, maxLength: 32 });
    fc.assert(
      fc.property(links, fc.integer({ min: 5, max: 140 }), fc.nat(), (links, stop, seed) => {
        const geometry = { ...uniformGeometry(links.length, 1, radians(stop)), links };
        const { asked } = breed({ geometry, mutationRate: 0.5 }, 40, seed);
        const [quick, exact] = [0, 1].map((parity) => asked.filter((_, index) => index % 2 === parity).flat());
        expect(quick.length).toBeGreaterThan(0);
        expect(Math.max(...quick.map((value, index) => Math.abs(value - exact[index])))).toBeLessThan(1e-13);
      }),
    );
  });

  it('mutate each gene one time in eight, by steps of the polynomial distribution', () => {
    const count = 100_000;
    const { parent, children } = breed({}, count);
    expect(children.length / count).toBeCloseTo(1 - 0.875 ** 8, 2);
    for (const [joint, gene] of parent.entries()) {
      const steps = children.map((child) => Math.abs(child[joint] - gene)).filter(Boolean);
      expect(steps.length / count).toBeCloseTo(0.125, 2);
      // Short of either end of the gene's range, P(|step| < s) = 1 − (1 − s)¹¹.
      const small = Math.min(0.05, gene / 2, (1 - gene) / 2);
      const share = steps.filter((step) => step < small).length / steps.length;
      expect(Math.abs(share - (1 - (1 - small) ** 11))).toBeLessThan(0.015);
    }
  });
});
