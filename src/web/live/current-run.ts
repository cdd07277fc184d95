import { effect, signal } from '@preact/signals';
import type { Page } from '../../api/http.ts';
import type { RigStatus } from '../../api/rig.ts';
import type { Run, RunSummary } from '../../api/runs.ts';
import { changes, latestRun, rig } from '../service/link.ts';
import { useResource } from '../service/use-resource.ts';

/** The run that has the arm, or else the last that this page saw have it or was asked to show. */
export const currentRunId = signal<string>();

effect(() => {
  const heard = latestRun.value;
  if (heard && !heard.campaign) currentRunId.value = heard.id;
});
// A run takes the arm a moment before it is stored, so the rig's word is taken only when events were missed.
changes.everything.subscribe(() => {
  currentRunId.value = rig.value?.run ?? currentRunId.value;
});

/** A page that has seen no run yet shows the newest in the store. */
export function useCurrentRun({ name }: RigStatus): Run | undefined {
  const known = currentRunId.value;
  const newest = useResource<Page<RunSummary>>(known ? undefined : 'runs?limit=1&campaign=none').data?.items[0];
  const id = known ?? newest?.id;
  const { latest } = useResource<Run>(id ? `runs/${id}` : undefined, changes.runs.value);
  return latest?.rig === name ? latest : undefined;
}
