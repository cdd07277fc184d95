import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import { LimberError } from '../base/errors.ts';
import { radians } from '../base/plane.ts';
import { validate } from '../base/validate.ts';
import type { ConfigFile, KeyPath } from '../platform/config-file.ts';
import { BUILT_IN_RIGS } from './built-in-rigs.ts';
import { type Damage, parseDamage } from './model/damage.ts';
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
  const { name: stem, base } = parse(nameOrPath);
  const own = settings.name ?? stem.slice(0, 100);
  // Stored runs know their rig by its name, so a file never passes for a built-in rig.
  return {
    ...describeRig(settings),
    name: Object.hasOwn(BUILT_IN_RIGS, own) ? `${own} (${base})` : own,
    path: nameOrPath,
  };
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

/** Reads damage, and refuses what this rig could never have: a lock past a stop, or a fault on a fixed joint. */
export function parseRigDamage({ settings, joints }: RigFile, spec: string): Damage {
  const damage = parseDamage(spec, joints.length);
  for (const { kind, joint, value } of damage) {
    const { min, max, fixedAt } = joints[joint];
    const pastStop = kind === 'stuck' && settings.guard && (value < radians(min) || value > radians(max));
    if (!pastStop && fixedAt === undefined) continue;
    const cause = pastStop ? `has its stops at ${min}° and ${max}°` : `is fixed in place at ${fixedAt}°`;
    throw new LimberError('bad-input', `Bad damage "${spec}": joint ${joint} ${cause}.`);
  }
  return damage;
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
