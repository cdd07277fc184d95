import type { VNode } from 'preact';
import type { RigStatus } from '../../api/rig.ts';
import { canResume, STRATEGY_NAMES } from '../../api/run-basics.ts';
import type { Run, RunOptions } from '../../api/runs.ts';
import { Button } from '../parts/button.tsx';
import { NumberField } from '../parts/number-field.tsx';
import { command } from '../service/commands.ts';
import { isLive } from '../service/link.ts';
import { type Draft, isComplete, optionsOf } from './draft.ts';

interface RunFormProps {
  rig: RigStatus;
  /** The run on show. */
  run?: Run;
  /** The run that a new one could continue from. */
  earlier?: Run;
  draft: Draft;
  onChange(draft: Draft): void;
}

/** Not a `form`: Enter in a field must not move the arm. */
export function RunForm(props: RunFormProps): VNode {
  const { rig, earlier, draft, onChange } = props;
  const { target } = draft;
  const change = (changes: Partial<Draft>): void => onChange({ ...draft, ...changes });
  return (
    <section class="card">
      <fieldset class="run-form" aria-label="The next run" disabled={rig.run !== null}>
        <NumberField label="Target x (m)" value={target.x} onChange={(x) => change({ target: { ...target, x } })} />
        <NumberField label="Target y (m)" value={target.y} onChange={(y) => change({ target: { ...target, y } })} />
        <NumberField
          label="Within (cm)"
          value={draft.toleranceCm}
          onChange={(toleranceCm) => change({ toleranceCm })}
        />
        <NumberField label="Most trials" value={draft.maxTrials} onChange={(maxTrials) => change({ maxTrials })} />
        <label class="field wide">
          Strategy
          <select
            value={draft.strategy}
            onChange={({ currentTarget }) => change({ strategy: currentTarget.value as Draft['strategy'] })}
          >
            {[...new Set([...STRATEGY_NAMES, draft.strategy])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label class="field wide">
          Label
          <input
            value={draft.label}
            maxLength={200}
            onInput={({ currentTarget }) => change({ label: currentTarget.value })}
          />
        </label>
        <label class="check">
          <input
            type="checkbox"
            checked={draft.keep && earlier !== undefined}
            disabled={!earlier}
            onChange={({ currentTarget }) => change({ keep: currentTarget.checked })}
          />
          Keep what the last run learned
        </label>
      </fieldset>
      <RunButtons {...props} />
      {rig.owner?.startsWith('campaign') && <p class="note">The arm is busy with {rig.owner}.</p>}
    </section>
  );
}

function RunButtons({ rig, run, earlier, draft }: RunFormProps): VNode {
  const live = isLive.value;
  const free = live && rig.state === 'ready' && rig.owner === null;
  const canStart = free && isComplete(draft) && draft.strategy !== 'external';
  const hasArm = live && run?.id === rig.run;
  const resumable = live && run !== undefined && canResume(run);
  const running = hasArm && run.status === 'running';
  const waiting = hasArm && run.strategy !== 'external' && run.status === (run.mode === 'step' ? 'running' : 'paused');

  const start = (mode: RunOptions['mode']): Promise<Run | undefined> =>
    command('POST', 'runs', { ...optionsOf(draft, earlier?.id), mode });
  const step = async (): Promise<unknown> => {
    const stepped = hasArm ? run : await start('step');
    return stepped && command('POST', `runs/${stepped.id}/trials`);
  };
  const steer = (action: string) => (): Promise<unknown> => command('POST', `runs/${run?.id}/${action}`);
  return (
    <div class="row run-buttons">
      <Button primary enabled={canStart} onPress={() => start('auto')}>
        Start
      </Button>
      <Button enabled={canStart || (waiting && rig.state === 'ready')} onPress={step}>
        Step
      </Button>
      <Button enabled={running && run.mode === 'auto'} onPress={steer('pause')}>
        Pause
      </Button>
      <Button enabled={resumable && (hasArm || free)} onPress={steer('resume')}>
        Resume
      </Button>
      <Button enabled={hasArm || resumable} onPress={steer('cancel')}>
        Cancel
      </Button>
    </div>
  );
}
