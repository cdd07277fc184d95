import type { RigFile } from './rig-file.ts';
import type { RigSettings } from './rig-schema.ts';

// A rig file as the chores of bring-up open it, while parts of the rig are missing or not yet to be believed.

export function withSettings(file: RigFile, changes: Partial<RigSettings>): RigFile {
  return { ...file, settings: { ...file.settings, ...changes } };
}

/** Opens no tracker. */
export function servosOnly(file: RigFile): RigFile {
  return withSettings(file, { tracker: { driver: 'sim', noise: 0 } });
}

/** Opens no servos. */
export function trackerOnly(file: RigFile): RigFile {
  return withSettings(file, { servos: { driver: 'sim', bias: 0 } });
}

/** Each reading is the tracker's very next report, however late that is. */
export function unbuffered(file: RigFile): RigFile {
  const { tracker } = file.settings;
  return 'latencyMs' in tracker ? withSettings(file, { tracker: { ...tracker, latencyMs: 0, samples: 1 } }) : file;
}
