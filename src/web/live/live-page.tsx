import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { round } from '../../../base/numbers.ts';
import { distance } from '../../../base/plane.ts';
import { armLength } from '../../../hal/model/geometry.ts';
import type { RigStatus } from '../../api/rig.ts';
import { isOpen } from '../../api/run-basics.ts';
import { stepWords, TrialSlider } from '../parts/trial-slider.tsx';
import { isLive } from '../service/link.ts';
import { useCurrentRun } from './current-run.ts';
import { Devices } from './devices.tsx';
import { draftFor } from './draft.ts';
import { JointEditor } from './joint-editor.tsx';
import { LiveMap } from './live-map.tsx';
import { PacketTrace } from './packet-trace.tsx';
import { Progress } from './progress.tsx';
import { RunForm } from './run-form.tsx';

export function LivePage({ rig }: { rig: RigStatus }): VNode {
  const current = useCurrentRun(rig);
  const [draft, setDraft] = useState(() => draftFor({ x: 0, y: round(armLength(rig.geometry), 3) }));
  const [joint, setJoint] = useState<number>();
  /** The trial that the slider is on, when it is not at its live end. */
  const [reviewed, review] = useState<number>();

  // Whoever started a run, the form then shows what it was started with.
  useEffect(() => {
    review(undefined);
    if (current) setDraft((draft) => ({ ...draftFor(current.target, current), keep: draft.keep }));
  }, [current?.id]);

  // Choosing another target puts a run that has ended away.
  const run = current && (isOpen(current) || distance(current.target, draft.target) === 0) ? current : undefined;
  const trials = run?.trials.length ?? 0;
  const after = run && reviewed;
  const now = isLive.value ? 'Live' : 'Not live';

  return (
    <div class="live">
      <section class="card stage" aria-label="The arm">
        <LiveMap
          {...{ rig, run, draft, joint }}
          reviewed={after}
          onJoint={setJoint}
          onTarget={rig.run ? undefined : (target) => setDraft({ ...draft, target })}
        />
        {joint !== undefined && <JointEditor key={joint} rig={rig} joint={joint} onClose={() => setJoint(undefined)} />}
        <TrialSlider
          value={after ?? trials + 1}
          max={trials === 0 ? 0 : trials + 1}
          words={after === undefined ? now : stepWords(after, trials)}
          onChange={(value) => review(value > trials ? undefined : value)}
        />
        <Devices rig={rig} selected={joint} onJoint={setJoint} />
      </section>
      <div class="side">
        <RunForm rig={rig} run={run} earlier={current} draft={draft} onChange={setDraft} />
        <Progress run={run} cursor={after} />
      </div>
      <PacketTrace />
    </div>
  );
}
