import { onTestFinished } from 'vitest';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { assembleRig } from '../../hal/open-rig.ts';
import { describeRig } from '../../hal/rig-file.ts';

/** A built-in rig with some keys changed, connected and enabled, with the virtual bench behind it. */
export async function enabledRig(name = 'sim', changes = {}) {
  const file = describeRig({ ...BUILT_IN_RIGS[name], name, ...changes });
  const { rig, bench } = await assembleRig(file);
  onTestFinished(() => rig.close());
  await rig.connect();
  await rig.enable({ atRest: true });
  return { rig, bench, file };
}

/** `mock-serial` at a pace that keeps a test short. */
export const QUICK = {
  speed: 3000,
  settleMs: 0,
  tracker: { driver: 'line', port: 'virtual', latencyMs: 0, samples: 2 },
  virtual: { tracker: { rate: 250 } },
};

export const errorCode = (code) => ({ name: 'LimberError', code });
