import { batch, computed, effect, signal } from '@preact/signals';
import { hasCode } from '../../../base/errors.ts';
import type { Pose, RigStatus } from '../../api/rig.ts';
import type { RunSummary } from '../../api/runs.ts';
import { type Listeners, listen } from './events.ts';
import { token } from './http.ts';

const RETRY_MS = 1000;

/** `locked`: the service wants a token, or another one. */
export const link = signal<'connecting' | 'live' | 'lost' | 'locked'>('connecting');
export const isLive = computed(() => link.value === 'live');
/** Why the service turned the page away, if it did. */
export const refusal = signal<string>();
export const lastHeard = signal<Date>();

/** The last that was heard, which is the present only while `isLive`. */
export const rig = signal<RigStatus>();
export const pose = signal<Pose | null>(null);
export const latestRun = signal<RunSummary>();

/** Each counts up when things of its kind may have changed, so that whatever shows them fetches them again. */
export const changes = { everything: signal(0), runs: signal(0), campaigns: signal(0) };

let connection = new AbortController();

/** Aborts when the link breaks, so that a request caught in a dead network is not sent once it heals. */
export function connectionSignal(): AbortSignal {
  return connection.signal;
}

const listeners: Listeners = {
  rig: (status) =>
    batch(() => {
      if (!isLive.value) changes.everything.value++;
      // A trial is stored just before its move.
      if (status.run && status.state === 'moving') changes.runs.value++;
      link.value = 'live';
      lastHeard.value = new Date();
      rig.value = status;
      pose.value = status.pose;
    }),
  pose(latest) {
    pose.value = latest;
  },
  run: (run) =>
    batch(() => {
      latestRun.value = run;
      changes.runs.value++;
    }),
  campaign: () => changes.campaigns.value++,
  resync: () => changes.everything.value++,
  heartbeat() {
    lastHeard.value = new Date();
  },
};

async function stayConnected(ended: AbortSignal): Promise<void> {
  while (!ended.aborted) {
    const error = await listen('events', listeners, ended).catch((error: unknown) => error);
    if (ended.aborted) return;
    connection.abort();
    connection = new AbortController();
    refusal.value = hasCode(error, 'busy', 'forbidden') ? error.message : undefined;
    link.value = hasCode(error, 'unauthorized') ? 'locked' : 'lost';
    if (link.value === 'locked') return;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * Connects, and again after each loss and each new token. A hidden tab lets go: a browser opens only six connections
 * to one service, and the stop must never wait for one.
 */
export function keepConnected(): void {
  const hidden = signal(document.hidden);
  document.addEventListener('visibilitychange', () => {
    hidden.value = document.hidden;
  });
  effect(() => {
    const ended = new AbortController();
    void token.value;
    if (link.peek() !== 'lost') link.value = 'connecting';
    if (!hidden.value) void stayConnected(ended.signal);
    return () => ended.abort();
  });
}
