import type { VNode } from 'preact';
import type { Belief } from '../../api/belief.ts';
import type { Run } from '../../api/runs.ts';
import { DistanceChart } from '../../plots/run-figures.tsx';
import { TrialTable } from '../../plots/run-tables.tsx';
import { counted, outcomeWords, percent } from '../../plots/words.ts';
import { Downloads } from '../parts/downloads.tsx';
import { Scroller } from '../parts/scroller.tsx';
import { Sized } from '../parts/sized.tsx';
import { linkTo } from '../route.ts';
import { isLive } from '../service/link.ts';
import { finishedTrials } from './scene.ts';

export function Progress({ run, cursor }: { run?: Run; cursor?: number }): VNode {
  if (!run) return <FirstSteps />;
  const trials = finishedTrials(run);
  const belief = cursor === undefined ? run.belief : trials[cursor - 1]?.belief;
  return (
    <section class="card" aria-label="Progress">
      <div class="row spread">
        <h2 aria-live="polite">
          {outcomeWords(run.status, trials.length)}
          {!isLive.value && ', when last heard'}
        </h2>
        <a href={linkTo('runs', run.id)}>Details</a>
      </div>
      {run.reason && <p class="note">{run.reason}</p>}
      {belief && <BeliefBox belief={belief} />}
      <Sized>{(width) => <DistanceChart runs={[run]} cursor={cursor} width={width} height={232} />}</Sized>
      {trials.length > 0 && (
        <Scroller label="Trials, the latest first">
          <TrialTable trials={trials.toReversed()} brief />
        </Scroller>
      )}
      {run.refusals.length > 0 && (
        <p class="note">
          The guard refused {counted(run.refusals.length, 'move')}. The last: {run.refusals.at(-1)?.reason}
        </p>
      )}
      <Downloads of={`runs/${run.id}`} />
    </section>
  );
}

function BeliefBox({ belief: { summary, probability } }: { belief: Belief }): VNode {
  return (
    <div class="belief">
      <p>
        <span class="note">What the strategy believes is broken</span>
        <strong>{summary}</strong>
      </p>
      <p>
        <span class="note">Probability</span>
        <strong>{percent(probability)}</strong>
      </p>
    </div>
  );
}

function FirstSteps(): VNode {
  return (
    <section class="card">
      <h2>Break the arm, and watch it recover</h2>
      <ol>
        <li>Click a joint to lock or offset it. The strategy is not told.</li>
        <li>Click the map to set a target.</li>
        <li>Press Start, or Step for one trial at a time.</li>
      </ol>
    </section>
  );
}
