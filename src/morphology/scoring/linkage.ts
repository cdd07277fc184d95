import { LimberError } from '../../../base/errors.ts';
import { type BlockType, isSwivel, LIMITS, type Robot } from '../robot.ts';
import { CENTRE, cellOf, createBoard, STEPS, wipe } from './lattice.ts';

/**
 * A robot as a tree of links, in depth-first order from its first block.
 *
 * A legal move neither makes nor breaks a joint, and mirroring in either diagonal leaves a swivel's faces in the same
 * pairs. So which swivels have a move, and what each one moves, is the same in every state and is worked out once.
 * The two mirrorings also commute, so a state is just the set of hinges that are turned: one bit for each.
 */
export interface Linkage {
  links: Link[];
  /** Outer hinges come after those that carry them, and have lower bits. */
  hinges: Hinge[];
}

export interface Link {
  /** The block's place in the robot. */
  block: number;
  type: BlockType;
  /** The link that this one hangs from, and the direction from there to here in the first state. */
  parent: number;
  direction: number;
  /** The bits of the hinges that move this link: all of them, and those with a `/` cut. */
  movedBy: number;
  movedByPositive: number;
}

/** A swivel with blocks on both halves and no loop around it. It moves the links from `start` to before `end`. */
export interface Hinge {
  pivot: number;
  start: number;
  end: number;
  mirror: number;
  bit: number;
}

/** `direction ^ mirror` is a direction after the swivel turns, and also the other face of the same half. */
function mirrorOf(type: BlockType): number {
  return type === '/' ? 3 : 1;
}

/** Each block's place in the robot, plus 1. */
const blockAt = createBoard();

export function linkageOf(robot: Robot): Linkage {
  if (robot.length > LIMITS.blocks) {
    throw new LimberError('too-large', `The robot has ${robot.length} blocks; the limit is ${LIMITS.blocks}.`);
  }
  const cells = robot.map((block) => cellOf(block, robot[0]));
  const linkOf = robot.map(() => -1);
  const links: Link[] = [];
  const hinges: Hinge[] = [];

  /** Links all that is new beyond a face. Gives the earliest link joined to any of it (Hopcroft and Tarjan's low point). */
  function follow(link: number, face: number): number {
    const block = blockAt[cells[links[link].block] + STEPS[face]] - 1;
    if (block < 0) return robot.length;
    return linkOf[block] >= 0 ? linkOf[block] : visit(block, link, face);
  }

  function isLinked(block: number, face: number): boolean {
    const neighbour = blockAt[cells[block] + STEPS[face]] - 1;
    return neighbour >= 0 && linkOf[neighbour] >= 0;
  }

  function visit(block: number, parent: number, direction: number): number {
    const { type } = robot[block];
    const pivot = links.push({ block, type, parent, direction, movedBy: 0, movedByPositive: 0 }) - 1;
    linkOf[block] = pivot;
    const mirror = mirrorOf(type);
    const nearLow = Math.min(follow(pivot, direction ^ 2), follow(pivot, direction ^ 2 ^ mirror));
    const middle = links.length;
    const meetsNearSide = isLinked(block, direction) || isLinked(block, direction ^ mirror);
    const farLow = Math.min(follow(pivot, direction), follow(pivot, direction ^ mirror));
    const hasTwoSides = links.length > middle && middle > 1;
    if (isSwivel(type) && hasTwoSides && !meetsNearSide && farLow >= pivot) {
      // The near side holds the first block and stays. Where that block is the pivot, the second block decides.
      if (pivot === 0 && linkOf[1] >= middle) hinges.push({ pivot, start: 1, end: middle, mirror, bit: 0 });
      else hinges.push({ pivot, start: middle, end: links.length, mirror, bit: 0 });
    }
    return Math.min(nearLow, farLow);
  }

  for (let block = 0; block < cells.length; block++) blockAt[cells[block]] = block + 1;
  if (robot.length > 0) visit(0, 0, 0);
  wipe(blockAt, cells);
  if (links.length < robot.length) {
    throw new LimberError('bad-input', 'Expected a robot in one piece, with each block on a cell of its own.');
  }
  assignBits(hinges, links);
  return { links, hinges };
}

function assignBits(hinges: Hinge[], links: Link[]): void {
  if (hinges.length > LIMITS.hinges) {
    const found = `The robot has ${hinges.length} swivels that join two sides without a loop`;
    throw new LimberError('too-large', `${found}; the limit is ${LIMITS.hinges}.`);
  }
  hinges.sort((a, b) => b.end - b.start - (a.end - a.start));
  hinges.forEach((hinge, index) => {
    hinge.bit = 1 << (hinges.length - 1 - index);
    for (let link = hinge.start; link < hinge.end; link++) {
      links[link].movedBy |= hinge.bit;
      if (links[hinge.pivot].type === '/') links[link].movedByPositive |= hinge.bit;
    }
  });
}

/** 1 if an odd number of bits is set. */
function parity(bits: number): number {
  let folded = bits ^ (bits >>> 16);
  folded ^= folded >>> 8;
  folded ^= folded >>> 4;
  return (0x6996 >>> (folded & 15)) & 1;
}

/** The step from a link's parent to the link. Each turned hinge that moves it mirrors it: `^ 3` for `/`, `^ 1` for `\`. */
export function stepTo(link: Link, state: number): number {
  return STEPS[link.direction ^ parity(state & link.movedBy) ^ (parity(state & link.movedByPositive) << 1)];
}

/** Writes each link's cell in this state into `cells`. */
export function layOut(links: readonly Link[], state: number, cells: number[] = []): number[] {
  cells[0] = CENTRE;
  for (let link = 1; link < links.length; link++) cells[link] = cells[links[link].parent] + stepTo(links[link], state);
  return cells;
}
