import { type Angles, armLength } from '../../../hal/model/geometry.ts';
import { eliteCount } from '../../archive/archive.ts';
import { intactScores } from '../elites.ts';
import { Aim } from './aim.ts';
import type { Member } from './ensemble.ts';
import type { Outlook } from './outlook.ts';

/** About how many elites are scored at first, and around how many of the best of them all are scored. */
const COARSE = 2000;
const HUBS = 8;
const SHORTLIST = 24;
const MOST_LOOKED_AT = 200;

/** Minus the lead arm's miss, for an even sample of the elites and for all those near the best of the sample. */
function sparseScores(outlook: Outlook): Float64Array {
  const { archive, geometry } = outlook.task;
  const { x, y } = archive;
  const scores = new Float64Array(eliteCount(archive)).fill(-Infinity);
  const sample: number[] = [];
  for (let elite = 0; elite < scores.length; elite += Math.ceil(scores.length / COARSE)) {
    scores[elite] = -outlook.miss(outlook.elite(elite));
    sample.push(elite);
  }
  const squaredRadius = (6 * armLength(geometry) ** 2) / COARSE;
  for (const hub of sample.sort((a, b) => scores[b] - scores[a]).slice(0, HUBS)) {
    for (let elite = 0; elite < scores.length; elite++) {
      const near = (x[elite] - x[hub]) ** 2 + (y[elite] - y[hub]) ** 2 < squaredRadius;
      if (near && scores[elite] === -Infinity) scores[elite] = -outlook.miss(outlook.elite(elite));
    }
  }
  return scores;
}

/** The elite with the best prospects over `members`. Before any reading, it is the valid one nearest to the target. */
export function bestElite(outlook: Outlook, members: readonly Member[]): Angles {
  const { task, lead, pool } = outlook;
  const informed = lead.anchors.length > 0;
  const scores = informed ? sparseScores(outlook) : intactScores(task.archive, task.target);
  const first = outlook.elite(pool.best(scores));
  const shortlist: Angles[] = [];
  for (let looked = 0; looked < MOST_LOOKED_AT && shortlist.length < (informed ? SHORTLIST : 1); looked++) {
    const elite = pool.best(scores);
    scores[elite] = -Infinity;
    const command = outlook.elite(elite);
    if (outlook.isOpen(command)) shortlist.push(command);
  }
  const aim = new Aim(task, members, []);
  return outlook.choose(shortlist.map((command) => aim.rate(command)))?.command ?? first;
}
