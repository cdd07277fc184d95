import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MapData } from '../../api/maps.ts';
import { canResume } from '../../api/run-basics.ts';
import type { Run } from '../../api/runs.ts';
import { MAP_ROOM } from '../../plots/map.tsx';
import { DistanceChart, TrialFigure } from '../../plots/run-figures.tsx';
import { RunFacts, TrialTable } from '../../plots/run-tables.tsx';
import { outcomeWords, runName } from '../../plots/words.ts';
import { currentRunId } from '../live/current-run.ts';
import { Button } from '../parts/button.tsx';
import { Downloads } from '../parts/downloads.tsx';
import { Scroller } from '../parts/scroller.tsx';
import { Sized } from '../parts/sized.tsx';
import { stepWords, TrialSlider } from '../parts/trial-slider.tsx';
import { changes, rig } from '../service/link.ts';
import { useResource } from '../service/use-resource.ts';

const LARGEST_SIDE = 440;

/** One run, or several side by side. `ids` must not change while it is mounted. */
export function RunsPage({ ids }: { ids: readonly string[] }): VNode {
  const answers = ids.map((id) => useResource<Run>(`runs/${id}`, changes.runs.value));
  const runs = answers.flatMap(({ data }) => data ?? []);
  return (
    <>
      {answers.map(
        ({ error }) =>
          error && (
            <p key={error} class="card">
              {error}
            </p>
          ),
      )}
      <div class="columns">
        {runs.map((run, index) => (
          <RunCard key={run.id} run={run} place={ids.length > 1 ? index + 1 : undefined} />
        ))}
      </div>
      {runs.length > 1 && (
        <section class="card" aria-label="Distance against trial">
          <Sized>{(width) => <DistanceChart runs={runs} width={width} height={280} />}</Sized>
        </section>
      )}
    </>
  );
}

/** Runs that are compared each have a `place`, and share one distance chart. */
function RunCard({ run, place }: { run: Run; place?: number }): VNode {
  const trials = run.trials.length;
  const [chosen, choose] = useState<number>();
  const after = chosen ?? trials;
  const { data, latest } = useResource<MapData>(`runs/${run.id}/map?after=${after}`, run.status);
  const map = { layer: latest?.layer, next: data?.next };
  const takeUp = (): void => {
    currentRunId.value = run.id;
    location.assign('#/');
  };
  return (
    <section class="card run-card">
      <div class="row spread">
        <h2>
          {place && `${place}. `}
          {runName(run)} <span class="note">{outcomeWords(run.status, trials)}</span>
        </h2>
        {canResume(run) && !run.campaign && run.rig === rig.value?.name && (
          <Button onPress={takeUp}>Show at the arm, to resume</Button>
        )}
      </div>
      <div class="halves">
        <div>
          <Sized>
            {(width) => (
              <TrialFigure run={run} after={after} map={map} side={Math.min(LARGEST_SIDE, width - MAP_ROOM.width)} />
            )}
          </Sized>
          <TrialSlider value={after} max={trials} words={stepWords(after, trials)} onChange={choose} />
        </div>
        <div>
          <RunFacts run={run} />
          <Downloads of={`runs/${run.id}`} figure={`figures/trial?after=${after}&`} />
          <Scroller label={`Trials of ${run.id}`}>
            <TrialTable trials={run.trials} />
          </Scroller>
          {!place && (
            <Sized>{(width) => <DistanceChart runs={[run]} cursor={after} width={width} height={240} />}</Sized>
          )}
        </div>
      </div>
    </section>
  );
}
