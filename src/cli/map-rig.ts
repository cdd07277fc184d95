import type { Command } from 'commander';
import type { Geometry } from '../../hal/model/geometry.ts';
import type { Archive } from '../archive/archive.ts';
import { note } from './output.ts';

/** An archive file holds no geometry, so each `map` verb takes it from a rig. */
export function addArmOption(command: Command): Command {
  return command.option('--rig <name|file>', 'the arm that the archive is for (default: 0.62 m of equal links)');
}

export async function geometryOf(command: Command): Promise<Geometry | undefined> {
  const { rig } = command.opts<{ rig?: string }>();
  if (rig === undefined) return undefined;
  const { loadRigFile } = await import('../../hal/rig-file.ts');
  return (await loadRigFile(rig)).geometry;
}

export async function readForArm(command: Command, file: string): Promise<Archive> {
  const { readArchive } = await import('../archive/files.ts');
  return readArchive(file, { geometry: await geometryOf(command), onNote: note });
}
