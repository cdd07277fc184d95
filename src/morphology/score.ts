import type { Point } from '../../base/plane.ts';
import { decodeGenome, type EncodingOptions, type Genome } from './genome.ts';
import { LIMITS, type Robot } from './robot.ts';
import { placeCopy } from './scoring/copy.ts';
import { pointOf } from './scoring/lattice.ts';
import { linkageOf, placeLink } from './scoring/linkage.ts';
import { findReach } from './scoring/reach.ts';
import { findStates } from './scoring/states.ts';

export interface Score {
  blocks: number;
  states: number;
  /** How many cells the end-effectors can build on. */
  reach: number;
  /** The largest share of the robot's blocks that fits in its reach. 1 marks a replicator. */
  fitness: number;
}

/** Why a robot scores what it does, in the robot's own coordinates and with blocks in its own order. */
export interface Analysis {
  score: Score;
  /** The robot in each of its first few states, beginning with the one that was given. */
  poses: Robot[];
  /** The places in the robot of its end-effectors. */
  effectors: number[];
  reach: Point[];
  /** The copy that fits the reach best; empty if there is no reach. */
  copy: Robot;
}

function solve(robot: Robot, maxStates: number) {
  const linkage = linkageOf(robot);
  const { links } = linkage;
  const states = findStates(linkage, maxStates);
  const { effectors, reach } = findReach(links, states);
  const copy = placeCopy(links, states, reach);
  const fitness = (robot.length - copy.outside) / Math.max(1, robot.length);
  const score: Score = { blocks: robot.length, states: states.length, reach: reach.length, fitness };
  return { score, links, states, effectors, reach, copy };
}

/** Throws `too-large` for a robot past `LIMITS`. */
export function scoreRobot(robot: Robot, maxStates: number = LIMITS.states): Score {
  return solve(robot, maxStates).score;
}

/** Throws `bad-input` unless every float is in [0, 1], and `too-large` past `LIMITS`. */
export function scoreGenome(genome: Genome, options?: EncodingOptions): Score {
  return scoreRobot(decodeGenome(genome, options));
}

export function analyseRobot(robot: Robot, maxPoses = 64): Analysis {
  const { score, links, states, effectors, reach, copy } = solve(robot, LIMITS.states);
  const pose = (state: number, shift = 0): Robot => {
    const blocks = [...robot];
    for (const link of links)
      blocks[link.block] = { ...pointOf(placeLink(link, state) + shift, robot[0]), type: link.type };
    return blocks;
  };
  return {
    score,
    poses: Array.from(states.subarray(0, maxPoses), (state) => pose(state)),
    effectors: effectors.map(({ block }) => block).sort((a, b) => a - b),
    reach: reach.map((cell) => pointOf(cell, robot[0])).sort((a, b) => a.x - b.x || a.y - b.y),
    copy: reach.length > 0 ? pose(copy.state, copy.shift) : [],
  };
}
