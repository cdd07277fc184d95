import { LimberError } from '../../base/errors.ts';
import type { Point } from '../../base/plane.ts';

/** Normal, swivel with a positive cut, swivel with a negative cut, electromagnet: in the order that a gene picks them. */
export const BLOCK_TYPES = ['N', '/', '\\', 'E'] as const;
export type BlockType = (typeof BLOCK_TYPES)[number];

export interface Block extends Point {
  type: BlockType;
}

/** Joined blocks on distinct cells. Their order counts: of a swivel's two sides, the one with the earliest block stays. */
export type Robot = readonly Block[];

/** Up, right, down, left. A direction is an index into this list, and `direction ^ 2` is its opposite. */
export const DIRECTIONS: readonly Point[] = [
  { x: 0, y: 1 },
  { x: 1, y: 0 },
  { x: 0, y: -1 },
  { x: -1, y: 0 },
];

export const LIMITS = { genome: 1000, blocks: 200, hinges: 30, states: 100_000, copySteps: 5e8 } as const;

export function checkBlockCount({ length }: Robot): void {
  if (length > LIMITS.blocks) {
    throw new LimberError('too-large', `The robot has ${length} blocks; the limit is ${LIMITS.blocks}.`);
  }
}

export const NOT_IN_ONE_PIECE = 'Expected a robot in one piece, with each block on a whole-numbered cell of its own.';

export function checkBlocks(robot: Robot): void {
  checkBlockCount(robot);
  for (const { x, y, type } of robot) {
    if (!BLOCK_TYPES.includes(type)) {
      throw new LimberError('bad-input', `Expected a block of type ${BLOCK_TYPES.join(' or ')}, found ${type}.`);
    }
    const steps = Math.abs(x - robot[0].x) + Math.abs(y - robot[0].y);
    if (!(Number.isInteger(x) && Number.isInteger(y) && steps < robot.length)) {
      throw new LimberError('bad-input', NOT_IN_ONE_PIECE);
    }
  }
}

export function isSwivel(type: BlockType): boolean {
  return type === '/' || type === '\\';
}

export function areJoined(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y) === 1;
}

/** The blocks that are connected to the first, in their order. */
export function connectedToFirst(blocks: readonly Block[]): Robot {
  const found = new Set(blocks.slice(0, 1));
  for (const block of found) {
    for (const other of blocks) if (areJoined(block, other)) found.add(other);
  }
  return blocks.filter((block) => found.has(block));
}

const MIRRORED: Record<BlockType, BlockType> = { N: 'N', '/': '\\', '\\': '/', E: 'E' };

/** A name that a layout of blocks shares with its shifted, turned and mirrored images, and with nothing else. */
export function layoutName(robot: Robot): string {
  const names: string[] = [];
  let image = robot;
  for (let index = 0; index < 8; index++) {
    // Mirroring in a diagonal and in an axis, by turns, leads through all eight images.
    image = image.map(({ x, y, type }) => (index % 2 ? { x: y, y: x, type } : { x: -x, y, type: MIRRORED[type] }));
    const left = Math.min(...image.map(({ x }) => x));
    const bottom = Math.min(...image.map(({ y }) => y));
    names.push(String(image.map(({ x, y, type }) => `${x - left}${type}${y - bottom}`).sort()));
  }
  return names.sort()[0];
}
