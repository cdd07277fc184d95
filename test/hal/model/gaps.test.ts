import fc from 'fast-check';
import { expect, it } from 'vitest';
import { radians } from '../../../base/plane.ts';
import { visitGaps } from '../../../hal/model/collisions.ts';
import { uniformGeometry } from '../../../hal/model/geometry.ts';

const millimetres = (min, max) => fc.integer({ min, max }).map((length) => length / 1000);
const joint = fc.tuple(millimetres(5, 200), fc.integer({ min: -140, max: 140 }).map(radians));
const range = fc.tuple(millimetres(-400, 400), millimetres(1, 300)).map(([min, size]) => ({ min, max: min + size }));
const arms = fc.record({
  joints: fc.array(joint, { minLength: 3, maxLength: 32, size: 'max' }),
  linkWidth: millimetres(0, 60),
  keepOuts: fc.array(fc.record({ x: range, y: range }), { maxLength: 3 }),
});

it('skips only gaps that are above the bound, and none without one', () => {
  fc.assert(
    fc.property(arms, millimetres(0, 50), ({ joints, linkWidth, keepOuts }, bound) => {
      const links = joints.map(([link]) => link);
      const angles = joints.map(([, angle]) => angle);
      const geometry = { ...uniformGeometry(links.length), links, linkWidth, keepOuts };
      const [all, near] = [Infinity, bound].map((beyond) => {
        const gaps = [];
        visitGaps(geometry, angles, (...gap) => gaps.push(gap), beyond);
        return gaps;
      });
      expect(all).toHaveLength(((links.length - 1) * (links.length - 2)) / 2 + links.length * keepOuts.length);
      const below = ([gap]) => gap < bound - 1e-12;
      expect(near.filter(below)).toEqual(all.filter(below));
    }),
    { numRuns: 500 },
  );
});
