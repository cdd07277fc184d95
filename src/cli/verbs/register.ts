import type { Command } from 'commander';
import { round } from '../../../base/numbers.ts';
import { degrees } from '../../../base/plane.ts';
import { loadRigFile } from '../../../hal/rig-file.ts';
import { checkWritable } from '../../../platform/files.ts';
import { recalibrate } from '../../setup/calibrate.ts';
import {
  checkRegistration,
  mm,
  type RegisterOptions,
  type Registration,
  register,
  saveRegistration,
} from '../../setup/register.ts';
import { decimal, integer } from '../arguments.ts';
import { printResult, progress, table } from '../output.ts';
import { addRigOptions, type RigFlags, withRig } from '../rig-session.ts';
import { requireRig } from '../setup/arguments.ts';

interface Options extends RigFlags, Pick<RegisterOptions, 'poses' | 'seed' | 'maxError'> {
  dryRun?: boolean;
}

export function define(command: Command): void {
  addRigOptions(command, 'the rig file to register and save into')
    .option('--poses <n>', 'how many poses to see the marker in (default: 8 for each joint)', integer)
    .option('--max-error <metres>', 'the largest RMS error to accept (default: 0.01)', decimal)
    .option('--seed <n>', 'picks the poses (default: 1)', integer)
    .option('--dry-run', 'move and fit, but save nothing')
    .action(async ({ rig: source, dryRun, poses, seed, maxError }: Options) => {
      const file = await loadRigFile(requireRig(source));
      const saved = dryRun ? null : (file.path ?? null);
      if (saved) await checkWritable(saved);

      await withRig(command, file, async ({ rig, signal, enable }) => {
        const settings = checkRegistration(rig, { poses, seed, maxError });
        await enable();
        const found = await register(rig, { ...settings, signal, onProgress: progress('Measuring poses') });
        if (saved) {
          await saveRegistration(file, found);
          // The arm must park where the saved zeros will expect it, or it would jump when it is next enabled.
          recalibrate(rig, found.calibration);
        }
        const { error, frame, marker } = found;
        const joints = found.joints.map(({ offset, gain }) => ({ offsetDegrees: degrees(offset), gain }));
        printResult(command, { error, poses: found.poses, frame, marker, joints, saved }, () => describe(found, saved));
      });
    });
}

function describe({ frame, joints, marker, error, poses }: Registration, saved: string | null): string {
  const view = [
    `turned ${round(frame.rotation, 1)}°`,
    `${Number(frame.scale.toPrecision(4))} m for each unit`,
    frame.mirror && 'y reversed',
    frame.perspective && 'perspective',
    frame.lens && 'lens distortion',
  ];
  const visible = Object.entries(frame.visible ?? {}).map(
    ([axis, { min, max }]) => `${axis} from ${round(min, 2)} to ${round(max, 2)} m`,
  );
  const beside = frame.tag
    ? `, ${mm(marker.right)} to its right`
    : ' (part of the error: this tracker sees no heading)';
  return [
    table([
      ['joint', 'zero was off by', 'turned per degree'],
      ...joints.map(({ offset, gain }, joint) => [
        joint,
        joint ? `${round(degrees(offset), 2)}°` : 'held',
        `${gain.toFixed(3)}°`,
      ]),
    ]),
    '',
    `Tracker: ${view.filter(Boolean).join(', ')}`,
    `Marker:  ${mm(marker.ahead)} beyond the tip${beside}`,
    `Visible: ${visible.join(', ')} (hidden in ${poses.hidden} poses)`,
    `Error:   ${mm(error.rms)} RMS, ${mm(error.max)} at worst, on ${poses.checked} poses besides the ${poses.fitted} fitted`,
    saved ? `Saved to ${saved}.` : 'Nothing was saved.',
  ].join('\n');
}
