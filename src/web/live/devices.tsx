import type { VNode } from 'preact';
import type { Health, RigStatus } from '../../api/rig.ts';
import { fixed, percent } from '../../plots/words.ts';
import { Button } from '../parts/button.tsx';
import { command } from '../service/commands.ts';
import { send } from '../service/http.ts';
import { isLive, lastHeard, pose } from '../service/link.ts';
import { useResource } from '../service/use-resource.ts';
import { troublesOf } from './troubles.ts';

type ServoHealth = Health['servos']['joints'][number];

interface DevicesProps {
  rig: RigStatus;
  selected?: number;
  onJoint(joint: number): void;
}

/** Each servo's state and the tracker's, asked for once a second. */
export function Devices({ rig, selected, onJoint }: DevicesProps): VNode {
  const live = isLive.value;
  const second = Math.floor(Number(lastHeard.value) / 1000);
  // An unhealthy rig answers 503 with the same fields.
  const { data } = useResource<Partial<Health>>('health', `${rig.name} ${second}`, send);
  const { servos, tracker } = live && data?.rig === rig.name ? data : ({} as Partial<Health>);
  const answering = rig.abilities.feedback ? 'OK' : 'no feedback';
  return (
    <div class="devices">
      <div class="servos">
        {troublesOf(rig).map((troubles, joint) => {
          const health = servos?.joints[joint];
          const problems = [
            ...troubles,
            ...(health?.problem ? [health.problem] : []),
            ...(health?.warm ? ['warm'] : []),
          ];
          const fine = health && !servos?.problem ? answering : 'unknown';
          return (
            <button
              key={joint}
              type="button"
              id={`servo-${joint}`}
              class={live && problems.length > 0 ? 'servo troubled' : 'servo'}
              aria-expanded={joint === selected}
              onClick={() => onJoint(joint)}
            >
              <span>Joint {joint}</span>
              <Angle joint={joint} />
              <span>{(live && problems.join('; ')) || fine}</span>
              {health && readings(health).map((reading) => <span key={reading}>{reading}</span>)}
            </button>
          );
        })}
      </div>
      <div class="row spread">
        <p class="note">
          Servos ({rig.drivers.servos}): {servos ? (servos.problem ?? 'answering') : 'unknown'} · Tracker (
          {rig.drivers.tracker}): {tracker ? trackerWords(tracker) : 'unknown'}
        </p>
        <Button
          enabled={live && (rig.damage !== 'none' || rig.jams.length > 0)}
          onPress={() => command('DELETE', 'damage')}
        >
          Repair all
        </Button>
      </div>
      {rig.warnings.map((warning) => (
        <p key={warning} class="note">
          {warning}
        </p>
      ))}
    </div>
  );
}

/** Apart from its tile, so that a new pose redraws only the number. */
function Angle({ joint }: { joint: number }): VNode {
  const degrees = isLive.value ? pose.value?.jointDegrees[joint] : undefined;
  return <strong>{degrees === undefined ? '–' : `${fixed(degrees, 1)}°`}</strong>;
}

function readings({ load, volts, celsius }: ServoHealth): string[] {
  const supply = [volts !== undefined && `${fixed(volts, 1)} V`, celsius !== undefined && `${fixed(celsius, 0)} °C`];
  return [supply.filter(Boolean).join(', '), load === undefined ? '' : `load ${percent(Math.abs(load))}`].filter(
    Boolean,
  );
}

function trackerWords({ problem, visible, rate }: Health['tracker']): string {
  return problem ?? `${visible ? 'sees the tip' : 'does not see the tip'}${rate ? `, ${fixed(rate, 0)} Hz` : ''}`;
}
