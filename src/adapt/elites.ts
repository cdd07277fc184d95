import { LimberError } from '../../base/errors.ts';
import type { Point } from '../../base/plane.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import { type Archive, eliteCount } from '../archive/archive.ts';
import type { Observation } from './strategy.ts';

/** Controllers that differ by less than this, in genes, are the same move. */
const SAME = 1e-9;
/** How far the avoided neighbourhood grows, in genes, with each further failure in a row. */
const RETREAT = 0.04;

/** Minus each elite's intact distance to the target: how it would score on an undamaged arm. */
export function intactScores({ x, y }: Archive, target: Point): Float64Array {
  return x.map((_, elite) => -Math.sqrt((x[elite] - target.x) ** 2 + (y[elite] - target.y) ** 2));
}

function elitesNear({ genes }: Archive, controller: Controller, radius: number): number[] {
  const joints = controller.length;
  const near: number[] = [];
  for (let start = 0; start < genes.length; start += joints) {
    let room = radius * radius;
    for (let joint = 0; joint < joints && room >= 0; joint++) room -= (genes[start + joint] - controller[joint]) ** 2;
    if (room >= 0) near.push(start / joints);
  }
  return near;
}

export function findElite(archive: Archive, controller: Controller): number | undefined {
  return elitesNear(archive, controller, SAME)[0];
}

const OPEN = 2;
const AVOIDED = 1;
const STRUCK_OFF = 0;

/**
 * The elites that are left to try. One that was refused or not seen is struck off. Its neighbours would fare no better,
 * so while such failures come in a row, an ever wider neighbourhood of each is avoided too.
 */
export class ElitePool {
  private readonly standing: Uint8Array;
  private failuresInARow = 0;

  constructor(private readonly archive: Archive) {
    this.standing = new Uint8Array(eliteCount(archive)).fill(OPEN);
  }

  tell({ controller, position }: Observation): void {
    const { archive, standing } = this;
    if (position) {
      if (this.failuresInARow > 1) standing.set(standing.map((value) => (value === AVOIDED ? OPEN : value)));
      this.failuresInARow = 0;
      return;
    }
    for (const elite of elitesNear(archive, controller, RETREAT * this.failuresInARow++)) {
      standing[elite] = Math.min(standing[elite], AVOIDED);
    }
    for (const elite of elitesNear(archive, controller, SAME)) standing[elite] = STRUCK_OFF;
  }

  /** The first elite with the highest value; an avoided one only if no other is left. */
  best(values: Float64Array): number {
    for (const wanted of [OPEN, AVOIDED]) {
      let best = -1;
      for (let elite = 0; elite < values.length; elite++) {
        if (this.standing[elite] === wanted && (best < 0 || values[elite] > values[best])) best = elite;
      }
      if (best >= 0) return best;
    }
    throw new LimberError('refused', 'Nothing is left to try: every elite was refused, or its tip was not seen.');
  }
}
