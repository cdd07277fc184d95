import { clamp, type Point, radians } from '../../base/plane.ts';
import type { Random } from '../../base/random.ts';
import { type Angles, armLength, type Geometry } from '../../hal/model/geometry.ts';
import { jointPositions } from '../../hal/model/kinematics.ts';

/** How a broken arm differs from the ideal one. */
export interface Defect {
  /** Where the joints go under a command, given the command before it. */
  joints?(command: Angles, previous: Angles): number[];
  links?: number[];
  /** What the tracker reports for a tip position. */
  view?(tip: Point): Point;
}

export function eitherSign(random: Random, low: number, high: number): number {
  return random.pick([-1, 1]) * random.uniform(low, high);
}

/** A defect of one random joint. */
function oneJoint(random: Random, { links }: Geometry, respond: (angle: number) => number): Defect {
  const broken = random.below(links.length);
  return { joints: (command) => command.map((angle, joint) => (joint === broken ? respond(angle) : angle)) };
}

/** Faults that `mboa-position` has no hypothesis for. They are held out: report them, and never tune on them. */
export const UNMODELLED: Record<string, (random: Random, geometry: Geometry) => Defect> = {
  backlash(random, { links }) {
    const play = links.map(() => radians(random.uniform(0.5, 2)));
    return {
      joints: (command, previous) =>
        command.map((angle, joint) => angle - clamp(angle - previous[joint], -play[joint] / 2, play[joint] / 2)),
    };
  },

  /** A kink in the middle of a link shortens it, turns it by half the kink and turns the rest of the arm by all of it. */
  'bent link'(random, { links }) {
    const bent = random.below(links.length);
    const half = radians(eitherSign(random, 30, 70)) / 2;
    return {
      joints: (command) => command.map((angle, joint) => (joint === bent || joint === bent + 1 ? angle + half : angle)),
      links: links.map((link, index) => (index === bent ? link * Math.cos(half) : link)),
    };
  },

  'coupled joints'(random, { links }) {
    const driver = random.below(links.length - 1);
    const share = eitherSign(random, 0.3, 0.8);
    return {
      joints: (command) =>
        command.map((angle, joint) => (joint === driver + 1 ? angle + share * command[driver] : angle)),
    };
  },

  /** Each joint yields to the moment of the links beyond it; the base joint of an arm held level, by `droop`. */
  sag(random, geometry) {
    const droop = radians(random.uniform(4, 10));
    const fullMoment = (armLength(geometry) * (geometry.links.length + 1)) / 2;
    return {
      joints(command) {
        const points = jointPositions(geometry, command);
        const moment = (joint: number): number =>
          points.slice(joint + 1).reduce((sum, { x }) => sum + x - points[joint].x, 0);
        return command.map((angle, joint) => angle + (droop * moment(joint)) / fullMoment);
      },
    };
  },

  'nonlinear servo'(random, geometry) {
    const ripple = radians(eitherSign(random, 10, 25));
    const phase = random.uniform(0, 2 * Math.PI);
    return oneJoint(random, geometry, (angle) => angle + ripple * Math.sin(3 * angle + phase));
  },

  'turned and rescaled tracker'(random) {
    const turn = radians(eitherSign(random, 5, 15));
    const scale = 1 + eitherSign(random, 0.03, 0.1);
    const pivot = { x: random.uniform(-0.3, 0.3), y: random.uniform(0, 0.5) };
    return {
      view: ({ x, y }) => ({
        x: pivot.x + scale * ((x - pivot.x) * Math.cos(turn) - (y - pivot.y) * Math.sin(turn)),
        y: pivot.y + scale * ((x - pivot.x) * Math.sin(turn) + (y - pivot.y) * Math.cos(turn)),
      }),
    };
  },
};
