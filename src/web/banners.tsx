import type { Signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RigStatus } from '../api/rig.ts';
import { Button } from './parts/button.tsx';
import { command, failure, stopFailure } from './service/commands.ts';
import { isLive, lastHeard, link, refusal, rig } from './service/link.ts';

/** What the operator must know before anything else, on every page. */
export function Banners(): VNode {
  return (
    <>
      <Message tone="alarm" text={stopFailure} />
      {link.value === 'lost' && <LinkLost />}
      {isLive.value && rig.value && <RigBanner rig={rig.value} />}
      <Message tone="wary" text={failure} />
    </>
  );
}

function Banner({ tone, children }: { tone: 'alarm' | 'bad' | 'wary' | 'idle'; children: ComponentChildren }): VNode {
  return (
    <div class={`banner ${tone}`} role="alert">
      {children}
    </div>
  );
}

function Message({ tone, text }: { tone: 'alarm' | 'wary'; text: Signal<string | undefined> }): VNode | null {
  const dismiss = (): void => {
    text.value = undefined;
  };
  return text.value ? (
    <Banner tone={tone}>
      <p>{text.value}</p>
      <Button onPress={dismiss}>Dismiss</Button>
    </Banner>
  ) : null;
}

function LinkLost(): VNode {
  const since = lastHeard.value && ` since ${lastHeard.value.toLocaleTimeString()}`;
  return (
    <Banner tone="alarm">
      <p>
        <strong>No connection to the service{since}.</strong> Nothing on this page is live, the arm may be moving, and
        Stop may not reach it. {refusal.value} Trying again…
      </p>
    </Banner>
  );
}

/** Reset follows the text, and so is never where a hurried hand aims for Stop. */
function RigBanner({ rig }: { rig: RigStatus }): VNode | null {
  const { state, fault, stopConfirmed } = rig;
  if (state === 'disabled') return <Disabled key={rig.name} rig={rig} />;
  if (state !== 'stopped' && state !== 'faulted') return null;
  const unconfirmed = stopConfirmed === false;
  return (
    <Banner tone={unconfirmed ? 'alarm' : 'bad'}>
      <p>
        <strong>{state === 'stopped' ? 'Stopped.' : 'Hardware fault.'}</strong> {fault?.detail}{' '}
        {unconfirmed && 'The device did not confirm the stop: cut the power if the arm still moves. '}A reset turns
        torque off, and resumes no run.
      </p>
      <Button onPress={() => command('POST', 'rig/reset')}>Reset</Button>
    </Banner>
  );
}

/** Its button is far from where Reset's was, so that a double click on that one does not turn torque on. */
function Disabled({ rig: { needsRestPose, restDegrees } }: { rig: RigStatus }): VNode {
  const [atRest, setAtRest] = useState(false);
  return (
    <Banner tone="idle">
      <Button primary enabled={atRest || !needsRestPose} onPress={() => command('POST', 'rig/enable', { atRest })}>
        Enable
      </Button>
      <p>
        <strong>Torque is off.</strong> The arm does not move until it is enabled.
      </p>
      {needsRestPose && (
        <label class="check">
          <input type="checkbox" checked={atRest} onChange={({ currentTarget }) => setAtRest(currentTarget.checked)} />I
          have put the arm in its rest pose: {restDegrees.map((angle) => `${Math.round(angle)}°`).join(', ')}
        </label>
      )}
    </Banner>
  );
}
