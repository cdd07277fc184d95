import { describe, expect, it } from 'vitest';
import { radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { planPath } from '../../hal/guard.ts';
import { clearance, collides, withinStops } from '../../hal/model/collisions.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { angleOfGene } from '../../hal/model/kinematics.ts';
import { controllerAt, eliteCount } from '../../src/archive/archive.ts';
import { buildArchive } from '../../src/archive/build.ts';

const straight = Array(8).fill(0);
const bent = (...angles) => straight.map((_, joint) => radians(angles[joint] ?? 0));
const plan = (geometry, from, to, held = []) => planPath(geometry, { from, to, rest: straight, held: new Set(held) });
const withBox = (x, y) => ({
  ...DEFAULT_GEOMETRY,
  keepOuts: [{ x: { min: x[0], max: x[1] }, y: { min: y[0], max: y[1] } }],
});
const post = withBox([0.3, 0.305], [0.4, 0.405]);

function* posesAlong(from, waypoints, steps = 150) {
  for (const [leg, to] of waypoints.entries()) {
    const start = waypoints[leg - 1] ?? from;
    for (let step = 0; step <= steps; step++)
      yield start.map((angle, joint) => angle + ((to[joint] - angle) * step) / steps);
  }
}

describe('the guard', () => {
  it.each([
    ['in the open', DEFAULT_GEOMETRY],
    ['beside a wall', withBox([0.15, 0.3], [-1, 1])],
    ['under a shelf that the rest pose just clears', withBox([0.05, 1], [0.3, 0.4])],
  ])('connects nearly all pairs of elites %s, by paths that are clear throughout', async (_, geometry) => {
    const archive = await buildArchive({ geometry, evaluations: 300_000, gridSize: 60, workers: 1 });
    const random = new Random(7);
    const elite = () => controllerAt(archive, random.below(eliteCount(archive))).map(angleOfGene);
    let refused = 0;
    for (let pair = 0; pair < 300; pair++) {
      const [from, to] = [elite(), elite()];
      const path = await plan(geometry, from, to).catch(() => void refused++);
      if (!path) continue;
      expect(path.waypoints.at(-1)).toEqual(to);
      expect(
        [...posesAlong(from, path.waypoints)].some(
          (pose) => collides(geometry, pose, -1e-4) || !withinStops(geometry, pose),
        ),
      ).toBe(false);
    }
    expect(refused).toBeLessThanOrEqual(3);
  });

  it('names the stop or the links that a goal would hit', async () => {
    await expect(plan(DEFAULT_GEOMETRY, straight, bent(0, 150))).rejects.toThrow(
      /joint 1 would be at 150°, outside its stops/,
    );
    await expect(plan(DEFAULT_GEOMETRY, straight, bent(0, 90, 90, 90, 90))).rejects.toThrow(/link 0 would hit link 3/);
  });

  it('sees a thin post between two clear poses, and goes around it without turning a locked joint', async () => {
    const { waypoints } = await plan(post, straight, bent(80), [3]);
    expect(waypoints.length).toBeGreaterThan(1);
    expect(waypoints.map((pose) => pose[3])).toEqual(waypoints.map(() => 0));
  });

  it('refuses when the joints that could make a detour are all locked', async () => {
    await expect(plan(post, straight, bent(80), [1, 2, 3, 4, 5, 6, 7])).rejects.toMatchObject({ code: 'refused' });
  });

  it('lets an arm that is past a stop creep back, but no further out', async () => {
    expect(await plan(DEFAULT_GEOMETRY, bent(150), bent(145))).toEqual({ waypoints: [bent(145)], slow: true });
    await expect(plan(DEFAULT_GEOMETRY, bent(150), bent(151))).rejects.toMatchObject({ code: 'refused' });
  });

  it('lets an arm that is inside a keep-out creep out, but no deeper', async () => {
    const wall = withBox([0.15, 1], [-1, 1]);
    const { waypoints, slow } = await plan(wall, bent(20), straight);
    expect(slow).toBe(true);
    for (const pose of posesAlong(bent(20), waypoints))
      expect(clearance(wall, pose)).toBeGreaterThanOrEqual(clearance(wall, bent(20)));
    await expect(plan(wall, bent(20), bent(25))).rejects.toThrow(/keep-out 0/);
  });
});
