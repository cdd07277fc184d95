import type { Point } from '../../../base/plane.ts';

interface Piece extends Point {
  type: string;
}

/** What there is to draw of a scored robot. */
export interface RobotData {
  score: { blocks: number; states: number; reach: number; fitness: number };
  poses: readonly (readonly Piece[])[];
  effectors: readonly number[];
  reach: readonly Point[];
  copy: readonly Piece[];
}

export interface SceneCell {
  /** Counted from the top left corner. */
  column: number;
  row: number;
  inReach: boolean;
  block?: { type: string; isFirst: boolean; isEffector: boolean; sticksOut: boolean };
}

/** A captioned grid, which the terminal and the figures each draw in their own way. */
export interface Scene {
  caption: string;
  columns: number;
  rows: number;
  /** Only the cells that hold something. */
  cells: SceneCell[];
}

const keyOf = ({ x, y }: Point): string => `${x},${y}`;

/** Gives scenes over the one grid that holds all of `extent`, so that they can be compared cell by cell. */
function sceneMaker(extent: readonly Point[], effectors: readonly number[]) {
  const [xs, ys] = [extent.map(({ x }) => x), extent.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.max(...ys)];
  const size = { columns: Math.max(...xs) - left + 1, rows: top - Math.min(...ys) + 1 };
  return (caption: string, pieces: readonly Piece[], reach: readonly Point[] = [], isCopy = false): Scene => {
    const cellAt = ({ x, y }: Point, inReach: boolean): SceneCell => ({ column: x - left, row: top - y, inReach });
    const cells = new Map(reach.map((point) => [keyOf(point), cellAt(point, true)]));
    pieces.forEach((piece, index) => {
      const inReach = cells.has(keyOf(piece));
      const role = { isFirst: index === 0, isEffector: effectors.includes(index), sticksOut: isCopy && !inReach };
      cells.set(keyOf(piece), { ...cellAt(piece, inReach), block: { type: piece.type, ...role } });
    });
    return { caption, ...size, cells: [...cells.values()] };
  };
}

/** The robot in each state that there is a pose of. */
export function stateScenes({ poses, effectors }: RobotData): Scene[] {
  const scene = sceneMaker(poses.flat(), effectors);
  return poses.map((pose, index) => scene(`state ${index + 1}`, pose));
}

/** The robot with its reach, and the copy that fits that best. None if there is no reach. */
export function reachScenes({ score, poses, effectors, reach, copy }: RobotData): Scene[] {
  if (reach.length === 0) return [];
  const scene = sceneMaker([...poses[0], ...reach, ...copy], effectors);
  return [scene('reach', poses[0], reach), scene(`copy: ${blocksInside(score)} of ${score.blocks}`, copy, reach, true)];
}

function blocksInside({ fitness, blocks }: RobotData['score']): number {
  return Math.round(fitness * blocks);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function describeScore(score: RobotData['score']): string {
  const { blocks, states, reach, fitness } = score;
  const fraction = fitness === 1 ? ' (a replicator)' : fitness > 0 ? ` (${blocksInside(score)}/${blocks})` : '';
  const sizes = `${counted(blocks, 'block')}, ${counted(states, 'state')}, a reach of ${counted(reach, 'cell')}`;
  return `Fitness ${Number(fitness.toFixed(3))}${fraction}: ${sizes}`;
}

/** Says so if only some of the states are drawn. */
export function describeOmission({ score, poses }: RobotData): string | undefined {
  return poses.length < score.states ? `The first ${poses.length} of ${counted(score.states, 'state')}` : undefined;
}
