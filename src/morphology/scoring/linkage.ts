import { LimberError } from '../../../base/errors.ts';
import { type BlockType, checkBlocks, isSwivel, LIMITS, NOT_IN_ONE_PIECE, type Robot } from '../robot.ts';
import { cellOf, createBoard, STEPS } from './lattice.ts';

/**
 * A robot as a tree of links that grows from its first block.
 *
 * A legal move neither makes nor breaks a joint, and mirroring in either diagonal leaves a swivel's faces in the same
 * pairs. So which swivels are hinges (with two sides and no loop), and what each one moves, is the same in every state.
 * The two mirrorings also commute, so a state is just the set of hinges that are turned: a number with a bit for each.
 */
export interface Linkage {
  /** By falling `bit`, and each after its parent: two states that share their high bits share their first links. */
  links: Link[];
  hinges: number;
}

export interface Link {
  /** The block's place in the robot. */
  block: number;
  type: BlockType;
  parent: Link | undefined;
  /** From the parent to here, in the first state. */
  direction: number;
  /** How many earlier links it is joined to. */
  joints: number;
  /** The bits of all hinges that move it. A hinge has a lower bit than those that carry it. */
  movedBy: number;
  /** The bit of the nearest of these hinges. */
  bit: number;
  /** That hinge's mirror if it is the parent, and otherwise 0. */
  mirror: number;
  /** Where `placeLink` last put it, and the mirrors of all turned hinges that move it, combined. */
  cell: number;
  mirrored: number;
}

/** The `bit` of a link that no hinge moves: above every state. */
const FIXED = 2 ** LIMITS.hinges - 1;

/** `direction ^ mirror` is what a swivel's turn makes of a direction, and also the other face of the same half. */
function mirrorOf(type: BlockType): number {
  return type === '/' ? 3 : 1;
}

/** Puts a link where it lies in this state, given that its parent is in place. */
export function placeLink(link: Link, state: number): number {
  if (link.parent) {
    link.mirrored = link.parent.mirrored ^ (state & link.bit ? link.mirror : 0);
    link.cell = link.parent.cell + STEPS[link.direction ^ link.mirrored];
  }
  return link.cell;
}

/** Each block's place in the robot, plus 1. */
const blockAt = createBoard();

export function linkageOf(robot: Robot): Linkage {
  checkBlocks(robot);
  for (let block = 0; block < robot.length; block++) blockAt[cellOf(robot[block], robot[0])] = block + 1;
  const { links, sides } = explore(robot);
  for (const block of robot) blockAt[cellOf(block, robot[0])] = 0;
  if (links.length < robot.length) {
    throw new LimberError('bad-input', NOT_IN_ONE_PIECE);
  }
  if (sides.length > LIMITS.hinges) {
    const found = `The robot has ${sides.length} swivels that join two sides without a loop`;
    throw new LimberError('too-large', `${found}; the limit is ${LIMITS.hinges}.`);
  }

  sides.sort((a, b) => b.length - a.length);
  sides.forEach((side, index) => {
    const pivot = side[0].parent as Link;
    for (const link of side) {
      link.bit = 1 << (sides.length - 1 - index);
      link.movedBy |= link.bit;
      if (link.parent === pivot) link.mirror = mirrorOf(pivot.type);
    }
  });
  return { links: links.sort((a, b) => b.bit - a.bit), hinges: sides.length };
}

/** One depth-first search links the blocks and finds each hinge's moving side, by Hopcroft and Tarjan's low points. */
function explore(robot: Robot): { links: Link[]; sides: Link[][] } {
  const links: Link[] = [];
  const sides: Link[][] = [];
  const linkOf = robot.map(() => -1);

  function isLinked(cell: number): boolean {
    return blockAt[cell] > 0 && linkOf[blockAt[cell] - 1] >= 0;
  }

  /** Links all that is new beyond a face, and gives the earliest link that is joined to any of it. */
  function follow(link: Link, face: number): number {
    const block = blockAt[link.cell + STEPS[face]] - 1;
    if (block < 0) return robot.length;
    return linkOf[block] >= 0 ? linkOf[block] : visit(block, link, face);
  }

  function visit(block: number, parent: Link | undefined, direction: number): number {
    const { type } = robot[block];
    const cell = cellOf(robot[block], robot[0]);
    const link: Link = {
      block,
      type,
      parent,
      direction,
      joints: 0,
      movedBy: 0,
      bit: FIXED,
      mirror: 0,
      cell,
      mirrored: 0,
    };
    for (const step of STEPS) if (isLinked(cell + step)) link.joints++;
    const pivot = links.push(link) - 1;
    linkOf[block] = pivot;

    const mirror = mirrorOf(type);
    const nearLow = Math.min(follow(link, direction ^ 2), follow(link, direction ^ 2 ^ mirror));
    const middle = links.length;
    const meetsNearSide = isLinked(cell + STEPS[direction]) || isLinked(cell + STEPS[direction ^ mirror]);
    const farLow = Math.min(follow(link, direction), follow(link, direction ^ mirror));
    const hasTwoSides = middle > 1 && links.length > middle;
    if (isSwivel(type) && hasTwoSides && !meetsNearSide && farLow >= pivot) {
      // The near side holds the first block and stays. Where that block is the pivot, the second block decides.
      sides.push(pivot === 0 && linkOf[1] >= middle ? links.slice(1, middle) : links.slice(middle));
    }
    return Math.min(nearLow, farLow);
  }

  if (robot.length > 0) visit(0, undefined, 0);
  return { links, sides };
}
