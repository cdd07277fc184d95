import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LimberError } from '../../base/errors.ts';
import { isBus, type ServoDriver, scanServos } from '../../hal/probe.ts';
import { describeRig } from '../../hal/rig-file.ts';
import type { RigSettingsInput } from '../../hal/rig-schema.ts';
import { checkWritable, writeUserFile } from '../../platform/files.ts';
import { packagePath } from '../../platform/package.ts';
import { rigYaml } from './rig-yaml.ts';

export const TRACKER_DRIVERS = ['camera', 'line', 'push'] as const;

/** What a person knows before bring-up. The keys are a rig file's, and its schema checks them. */
export interface RigPlan {
  servos: { driver: ServoDriver; port: string; baud?: number; ids?: number[]; pins?: number[] };
  tracker: { driver: (typeof TRACKER_DRIVERS)[number]; source?: string; port?: string; baud?: number; units?: string };
  /** Metres; by default the notebook's arm. */
  links?: number[];
}

const HEADER = `# yaml-language-server: $schema=${pathToFileURL(packagePath('docs/rig.schema.json'))}
# A Limber rig. Measure the links, then run \`limber doctor\`, \`limber calibrate\` and \`limber register\` on this file.
`;

/** A new rig file's content, with its defaults spelled out. A bus whose IDs are not given is scanned for them. */
export async function draftRig({ links, ...devices }: RigPlan, onScan?: () => void): Promise<RigSettingsInput> {
  const given = { servos: tidy(devices.servos), tracker: tidy(devices.tracker), geometry: { links } };
  const { settings, joints } = describeRig(given as RigSettingsInput);
  const { tracker, geometry, calibrated, speed, settleMs } = settings;
  let { servos } = settings;
  if ('port' in servos && 'port' in tracker && servos.port === tracker.port) {
    throw new LimberError('bad-input', `The servos and the tracker need a port each, but both are on ${servos.port}.`);
  }
  for (const key of ['ids', 'pins'] as const) {
    const found = devices.servos[key]?.length ?? joints.length;
    if (found === joints.length) continue;
    const remedy = 'Give the lengths of another arm with --links.';
    throw new LimberError('bad-input', `Expected ${key} for ${joints.length} joints, found ${found}. ${remedy}`);
  }
  if (isBus(servos) && !servos.ids) {
    onScan?.();
    servos = { ...servos, ...(await findServos(servos, joints.length)) };
  }
  return { servos, tracker, geometry, joints, calibrated, speed, settleMs };
}

/** Throws now if `writeRig` would, so that nobody answers questions for nothing. */
export async function checkNewRigFile(path: string, replace: boolean): Promise<void> {
  await checkWritable(path, '.yaml', '.yml', '.json');
  if (replace || !existsSync(path)) return;
  throw new LimberError('bad-input', `${path} exists already. Choose another name with --out, or add --force.`);
}

export async function writeRig(path: string, rig: RigSettingsInput, replace: boolean): Promise<void> {
  await checkNewRigFile(path, replace);
  await writeUserFile(
    path,
    /\.json$/i.test(path) ? `${JSON.stringify(rig, null, 2)}\n` : `${HEADER}\n${rigYaml(rig, true)}`,
  );
}

/** Drops what was not given, and makes a port's path hold from any folder. */
function tidy(device: { port?: string }): object {
  const port = device.port && existsSync(device.port) && device.port.includes('/') ? resolve(device.port) : device.port;
  return Object.fromEntries(Object.entries({ ...device, port }).filter(([, value]) => value !== undefined));
}

async function findServos(
  servos: Parameters<typeof scanServos>[0],
  joints: number,
): Promise<{ ids: number[]; baud: number }> {
  const found = await scanServos(servos, joints);
  const ids = found.map(({ id }) => id);
  const faults = found.flatMap(({ id, problem }) => (problem ? `ID ${id} ${problem}.` : []));
  if (new Set(found.map(({ baud }) => baud)).size > 1) {
    faults.push(`Their baud rates differ: ${found.map(({ id, baud }) => `ID ${id} at ${baud}`).join(', ')}.`);
  }
  if (faults.length === 0 && found.length === joints) return { ids, baud: found[0].baud };
  const counted = `Expected ${joints} servos on ${servos.port}, found ${ids.length ? `IDs ${ids.join(', ')}` : 'none'}.`;
  const remedy = 'Check their power and cables. For another arm give --links; to skip the scan give --ids.';
  throw new LimberError('device-error', `${counted} ${faults.join(' ') || remedy}`);
}
