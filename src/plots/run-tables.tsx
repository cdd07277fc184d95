import type { VNode } from 'preact';
import type { Belief } from '../api/belief.ts';
import type { Run, Trial } from '../api/runs.ts';
import { Facts, Table } from './tables.tsx';
import { centimetres, damageWords, fixed, percent, pointWords, timeWords, toleranceWords } from './words.ts';

function beliefWords({ summary, probability }: Belief): string {
  return `${summary} (${percent(probability)})`;
}

export function RunFacts({ run }: { run: Run }): VNode {
  return (
    <Facts
      facts={{
        Target: `${pointWords(run.target)} m, within ${toleranceWords(run.tolerance)}`,
        Strategy: `${run.strategy}, seed ${run.seed}`,
        Rig: run.rig,
        'Injected damage': damageWords(run.damage),
        "The strategy's belief": run.belief && beliefWords(run.belief),
        'Closest trial': run.closest && centimetres(run.closest.distance),
        'Refused moves': run.refusals.length || undefined,
        Reason: run.reason,
        Started: timeWords(run.createdAt),
        Run: run.id,
        Continues: run.continueFrom,
      }}
    />
  );
}

function unbroken(text: string): VNode {
  return <span class="unbroken">{text}</span>;
}

/** A `brief` one has only what was measured. */
export function TrialTable({ trials, brief }: { trials: readonly Trial[]; brief?: boolean }): VNode {
  const columns = ['Trial', 'Tip x, y (m)', 'Distance', 'Injected damage', 'Belief'];
  const shown = brief ? 3 : trials.some(({ belief }) => belief) ? 5 : 4;
  const rows = trials.map(({ number, position, distance, missing, damage, belief }) => [
    number,
    position ? unbroken(`${fixed(position.x, 3)}, ${fixed(position.y, 3)}`) : missing,
    unbroken(centimetres(distance)),
    damageWords(damage),
    belief && beliefWords(belief),
  ]);
  return <Table columns={columns.slice(0, shown)} rows={rows.map((row) => row.slice(0, shown))} />;
}
