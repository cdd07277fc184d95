import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RigStatus } from '../api/rig.ts';
import { Button } from './parts/button.tsx';
import { Status } from './parts/status.tsx';
import { route } from './route.ts';
import { command, stop } from './service/commands.ts';
import { isLive, rig } from './service/link.ts';

export function Header(): VNode {
  const onArm = route.value.page === '';
  return (
    <div class="bar">
      <div class="bar-items">
        <h1>
          <img src="assets/icon.svg" alt="" width={26} height={26} /> Limber
        </h1>
        <nav>
          <a href="#/" aria-current={onArm ? 'page' : undefined}>
            Arm
          </a>
          <a href="#/history" aria-current={onArm ? undefined : 'page'}>
            History
          </a>
        </nav>
        {rig.value && <RigControls rig={rig.value} />}
      </div>
      {/* A press acts at once, even if the finger then slides off; a key gives only a click, with no `detail`. */}
      <button
        type="button"
        class="stop"
        aria-keyshortcuts="Escape"
        onPointerDown={stop}
        onClick={({ detail }) => detail === 0 && stop()}
      >
        Stop <kbd>Esc</kbd>
      </button>
    </div>
  );
}

function RigControls({ rig }: { rig: RigStatus }): VNode {
  const live = isLive.value;
  const [chosen, choose] = useState<string>();
  // Switching turns the arm's torque off, so browsing the list with the arrow keys must not do it.
  const switchRig = async (): Promise<void> => {
    await command('PUT', 'rig', { name: chosen });
    choose(undefined);
  };
  return (
    <div class="row rig">
      <select
        aria-label="Rig"
        value={chosen ?? rig.name}
        disabled={!live}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        {rig.rigs.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      {chosen && chosen !== rig.name && (
        <Button primary enabled={live} onPress={switchRig}>
          Switch from {rig.name}
        </Button>
      )}
      <span role="status" aria-label="Rig state">
        <Status status={live ? rig.state : 'unknown'} />
      </span>
      <Button enabled={live && rig.state !== 'disabled'} onPress={() => command('POST', 'rig/disable')}>
        Torque off
      </Button>
    </div>
  );
}
