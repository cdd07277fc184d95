import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import { LimberError } from '../base/errors.ts';
import { radians } from '../base/plane.ts';
import { validate } from '../base/validate.ts';
import type { ConfigFile, KeyPath } from '../platform/config-file.ts';
import { BUILT_IN_RIGS } from './built-in-rigs.ts';
import type { Geometry } from './model/geometry.ts';
import {
  type JointSettings,
  jointSchema,
  type RigSettings,
  type RigSettingsInput,
  rigFileSchema,
} from './rig-schema.ts';

/** A rig's description, checked and with its defaults filled in. Plain data: reading one opens no device. */
export interface RigFile {
  name: string;
  /** Absent for a rig that came from no file. */
  path?: string;
  builtIn: boolean;
  /** As the file has them, in degrees. */
  settings: RigSettings;
  joints: JointSettings[];
  geometry: Geometry;
}

/** Reads a built-in rig by its name, or a YAML or JSON file. */
export async function loadRigFile(nameOrPath: string): Promise<RigFile> {
  const name = nameOrPath.trim().toLowerCase();
  if (Object.hasOwn(BUILT_IN_RIGS, name)) return { ...describeRig({ ...BUILT_IN_RIGS[name], name }), builtIn: true };
  if (!existsSync(nameOrPath)) {
    const names = Object.keys(BUILT_IN_RIGS).join(', ');
    throw new LimberError('bad-input', `There is no rig file "${nameOrPath}". The built-in rigs are ${names}.`);
  }
  const settings = (await readConfig(nameOrPath)).value();
  return { ...describeRig({ name: parse(nameOrPath).name.slice(0, 100), ...settings }), path: nameOrPath };
}

/** The same, from an object in a rig file's shape. */
export function describeRig(input: RigSettingsInput): RigFile {
  const settings = validate(rigFileSchema, input, 'rig');
  const joints = settings.joints ?? settings.geometry.links.map(() => jointSchema.parse({}));
  const stops = joints.map(({ min, max }) => ({ min: radians(min), max: radians(max) }));
  return {
    name: settings.name ?? 'custom',
    builtIn: false,
    settings,
    joints,
    geometry: { ...settings.geometry, stops },
  };
}

/** Sets values, such as `[['joints', 2, 'zero'], 3.5]`, and keeps the file's comments. `undefined` removes a key. */
export async function updateRigFile(file: RigFile, changes: readonly (readonly [KeyPath, unknown])[]): Promise<void> {
  if (!file.path)
    throw new LimberError('bad-input', `${file.name} is built in, so nothing can be saved to it. Give a rig file.`);
  const config = await readConfig(file.path);
  const needsJoints = !config.has(['joints']) && changes.some(([path]) => path[0] === 'joints');
  await config.update([...(needsJoints ? [[['joints'], file.joints.map(() => ({}))] as const] : []), ...changes]);
}

async function readConfig(path: string): Promise<ConfigFile<typeof rigFileSchema>> {
  const { ConfigFile } = await import('../platform/config-file.ts');
  return ConfigFile.read(path, rigFileSchema);
}
