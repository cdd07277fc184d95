import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { distance, radians } from '../../../base/plane.ts';
import { clearance, collides } from '../../../hal/model/collisions.ts';
import { applyDamage, formatDamage, parseDamage } from '../../../hal/model/damage.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../../../hal/model/geometry.ts';
import { jointPositions, tipPosition } from '../../../hal/model/kinematics.ts';

const straight = Array(8).fill(0);
const poses = fc.array(fc.integer({ min: -135, max: 135 }).map(radians), { minLength: 8, maxLength: 8 });
const wall = { x: { min: 0.2, max: 0.3 }, y: { min: -1, max: 0.4 } };
const walled = { ...DEFAULT_GEOMETRY, keepOuts: [wall] };

describe('kinematics', () => {
  it('points along +y when straight, and turns toward +x for a positive angle', () => {
    expect(distance(tipPosition(DEFAULT_GEOMETRY, straight), { x: 0, y: 0.62 })).toBeLessThan(1e-12);
    expect(distance(tipPosition(DEFAULT_GEOMETRY, straight.with(0, Math.PI / 2)), { x: 0.62, y: 0 })).toBeLessThan(
      1e-12,
    );
  });
});

describe('collisions', () => {
  it('agrees with the distances between points sampled along the links', () => {
    fc.assert(
      fc.property(poses, (pose) => {
        const joints = jointPositions(walled, pose);
        const links = joints.slice(1).map((end, link) =>
          Array.from({ length: 41 }, (_, step) => ({
            x: joints[link].x + ((end.x - joints[link].x) * step) / 40,
            y: joints[link].y + ((end.y - joints[link].y) * step) / 40,
          })),
        );
        let least = Infinity;
        links.forEach((points, link) => {
          const later = links.slice(link + 2).flat();
          for (const a of points) {
            const toWall = Math.hypot(Math.max(0.2 - a.x, 0, a.x - 0.3), Math.max(0, a.y - 0.4));
            least = later.reduce((gap, b) => Math.min(gap, distance(a, b) - 0.035), Math.min(least, toWall - 0.0175));
          }
        });
        expect(Math.abs(Math.max(least, -0.01) - Math.max(clearance(walled, pose), -0.01))).toBeLessThan(0.002);
        expect(collides(walled, pose)).toBe(clearance(walled, pose) < 0);
      }),
      { numRuns: 60 },
    );
  });

  it('finds a straight arm clear at any heading, also when its links are barely longer than wide', () => {
    for (let heading = -90; heading <= 90; heading++) {
      expect(collides(uniformGeometry(16), Array(16).fill(0).with(0, radians(heading)), 0.01)).toBe(false);
    }
  });
});

describe('damage', () => {
  it.each([
    ['3', 'stuck:2:45'],
    ['13', 'stuck:3:45,offset:2:45'],
    [' None ', 'none'],
    ['Stuck:2:45°', 'stuck:2:45'],
    ['gain:0:-1, OFFSET: 7: −12.5 deg', 'gain:0:-1,offset:7:-12.5'],
  ])('reads %j as %s', (spec, expected) => expect(formatDamage(parseDamage(spec))).toBe(expected));

  it.each([
    ['14', /0 to 13/],
    ['stuck:8:0', /no joint 8/],
    ['stuck:2:', /expected stuck:JOINT:DEGREES/],
    ['stuck:2:45,5', /point for decimals/],
    ['stuck:2:400', /±180°/],
    ['stuck:2:1,stuck:2:2', /two stuck faults/],
  ])('refuses %j', (spec, cause) => expect(() => parseDamage(spec)).toThrow(cause));

  it('scales, then offsets without clamping, and lets a stuck joint ignore both', () => {
    const damage = parseDamage('offset:0:45,gain:0:2,stuck:1:10,offset:1:45', 2);
    expect(applyDamage(damage, [radians(60), 1])).toEqual([expect.closeTo(radians(165)), radians(10)]);
  });
});
