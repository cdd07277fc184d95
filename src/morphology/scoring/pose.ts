import { createBoard, STEPS } from './lattice.ts';
import { type Link, placeLink } from './linkage.ts';

const [UP, RIGHT, DOWN, LEFT] = STEPS;

// Marks are added up over a cell's four neighbours: the sum's low three bits count blocks, the rest non-effectors.
const EFFECTOR = 1;
const OTHER = 1 + 8;
const board = createBoard();

function sumAround(cell: number): number {
  return board[cell + UP] + board[cell + RIGHT] + board[cell + DOWN] + board[cell + LEFT];
}

/** A robot laid on the board, one at a time. Going to another state lifts only the links that may differ. */
export class Pose {
  private state = 0;
  private laid = 0;

  /** Electromagnets that are moved by one of the hinges in `turning` count as end-effectors. */
  constructor(
    private readonly links: readonly Link[],
    private readonly turning = 0,
  ) {}

  isEffector({ type, movedBy }: Link): boolean {
    return (movedBy & this.turning) !== 0 && type === 'E';
  }

  /** False, with the robot only partly laid, if in that state a block lands on another or touches a new one. */
  take(state: number): boolean {
    const { links } = this;
    while (this.laid > 0 && links[this.laid - 1].bit <= (state ^ this.state)) board[links[--this.laid].cell] = 0;
    this.state = state;
    for (; this.laid < links.length; this.laid++) {
      const link = links[this.laid];
      const cell = placeLink(link, state);
      if (board[cell] || (sumAround(cell) & 7) > link.joints) return false;
      board[cell] = this.isEffector(link) ? EFFECTOR : OTHER;
    }
    return true;
  }

  /** Whether the cell is empty, and next to no block but end-effectors. */
  isOpen(cell: number): boolean {
    return board[cell] === 0 && sumAround(cell) < OTHER;
  }

  /** Leaves the board empty for the next robot. */
  lift(): void {
    while (this.laid > 0) board[this.links[--this.laid].cell] = 0;
  }
}
