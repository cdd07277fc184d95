import { angleOfGene } from '../../../hal/model/kinematics.ts';
import { isOpen } from '../../api/run-basics.ts';
import type { Run, Trial } from '../../api/runs.ts';
import type { MapMark } from '../../plots/map.tsx';
import { armMark, INTACT, tipsMarks } from '../../plots/marks.tsx';

/** All but a trial whose move is under way. */
export function finishedTrials(run: Run): Trial[] {
  return isOpen(run) && run.trials.at(-1)?.endedAt === undefined ? run.trials.slice(0, -1) : run.trials;
}

/** What lies under the live arm: the tips so far, and the latest command as an intact arm would obey it. */
export function liveMarks({ geometry, trials }: Run): MapMark[] {
  const latest = trials.at(-1);
  if (!latest) return [];
  return [
    ...tipsMarks(trials.slice(0, -1)),
    armMark('intact arm', geometry, latest.controller.map(angleOfGene), INTACT),
  ];
}
