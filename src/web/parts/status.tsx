import type { VNode } from 'preact';

const TONES: Record<string, string> = {
  ready: 'good',
  recovered: 'good',
  finished: 'good',
  moving: 'active',
  running: 'active',
  paused: 'wary',
  interrupted: 'wary',
  exhausted: 'wary',
  unreachable: 'wary',
  stopped: 'bad',
  faulted: 'bad',
};

/** The state of a rig, a run or a campaign. The word carries the meaning; the colour only repeats it. */
export function Status({ status }: { status: string }): VNode {
  return <span class={`status ${TONES[status] ?? 'idle'}`}>{status}</span>;
}
