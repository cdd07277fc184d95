import { greatest } from 'd3-array';
import type { Point } from '../../../base/plane.ts';
import type { Box } from '../../../hal/model/geometry.ts';

/** Promising a hidden spot wastes a trial; giving up a visible one only narrows a strategy's choice. */
const HIDDEN_COST = 3;

export function inBox({ x, y }: Box, point: Point): boolean {
  return point.x >= x.min && point.x <= x.max && point.y >= y.min && point.y <= y.max;
}

/** Starts from all that the arm can reach, and moves one side at a time to hold more seen tips or fewer hidden ones. */
export function visibleRegion(reach: number, seen: readonly Point[], hidden: readonly Point[]): Box {
  const held = (box: Box, tips: readonly Point[]): number => tips.filter((tip) => inBox(box, tip)).length;
  const score = (box: Box): number => held(box, seen) - HIDDEN_COST * held(box, hidden);
  const trimmed = (box: Box, axis: keyof Box): Box[] =>
    seen
      .flatMap((tip) => [
        { ...box[axis], min: tip[axis] },
        { ...box[axis], max: tip[axis] },
      ])
      .filter(({ min, max }) => min < max)
      .map((range) => ({ ...box, [axis]: range }));

  for (let box: Box = { x: { min: -reach, max: reach }, y: { min: -reach, max: reach } }; ; ) {
    const better = greatest([...trimmed(box, 'x'), ...trimmed(box, 'y')], score);
    if (!better || score(better) <= score(box)) return box;
    box = better;
  }
}
