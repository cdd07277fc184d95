import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { radians } from '../../../base/plane.ts';
import { formatDamage, parseDamage } from '../../../hal/model/damage.ts';
import type { RigStatus } from '../../api/rig.ts';
import { Button } from '../parts/button.tsx';
import { NumberField } from '../parts/number-field.tsx';
import { command } from '../service/commands.ts';
import { isLive } from '../service/link.ts';
import { troublesOf } from './troubles.ts';

interface JointEditorProps {
  rig: RigStatus;
  joint: number;
  onClose(): void;
}

/** Not a modal dialog, which would put the stop button out of reach. */
export function JointEditor({ rig, joint, onClose }: JointEditorProps): VNode {
  const [degrees, setDegrees] = useState(45);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);

  const close = (): void => {
    document.getElementById(`servo-${joint}`)?.focus({ preventScroll: true });
    onClose();
  };
  const apply = (path: string, body: object) => async (): Promise<void> => {
    if (await command('PUT', path, body)) close();
  };
  const damage = parseDamage(rig.damage, rig.geometry.links.length);
  const elsewhere = damage.filter((fault) => fault.joint !== joint);
  const offset = [...elsewhere, { kind: 'offset', joint, value: radians(degrees) } as const];
  const live = isLive.value;
  const hasAngle = live && !Number.isNaN(degrees);
  return (
    <section ref={panel} class="card joint-editor" aria-label={`Joint ${joint}`} tabIndex={-1}>
      <div class="row spread">
        <h2>
          Joint {joint} <span class="note">{troublesOf(rig)[joint].join('; ')}</span>
        </h2>
        <Button onPress={close}>Close</Button>
      </div>
      <div class="row">
        <NumberField label="Degrees" value={degrees} onChange={setDegrees} />
        <Button primary enabled={hasAngle} onPress={apply(`servos/${joint}/lock`, { degrees })}>
          Lock
        </Button>
        <Button enabled={hasAngle} onPress={apply('damage', { damage: formatDamage(offset) })}>
          Offset
        </Button>
        <Button enabled={live} onPress={apply(`servos/${joint}/lock`, {})}>
          Lock where it is
        </Button>
        <Button
          enabled={live && elsewhere.length < damage.length}
          onPress={apply('damage', { damage: formatDamage(elsewhere) })}
        >
          Repair
        </Button>
      </div>
    </section>
  );
}
