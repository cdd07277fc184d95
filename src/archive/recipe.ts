import { LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { clamp } from '../../base/plane.ts';
import { validate } from '../../base/validate.ts';
import { armLength, DEFAULT_GEOMETRY, type Geometry, type Range } from '../../hal/model/geometry.ts';
import { angleOfGene } from '../../hal/model/kinematics.ts';
import { type ArchiveSettings, type ArchiveSettingsInput, archiveSettingsSchema } from '../api/archives.ts';

export interface BuildOptions extends ArchiveSettingsInput {
  geometry?: Geometry;
  /** Threads to build on; they change the time taken, never the archive. */
  workers?: number;
  /** Ends the build, which rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** All that decides an archive, in one spelling, so that equal recipes have equal JSON. */
export interface Recipe {
  geometry: Geometry;
  settings: ArchiveSettings;
}

/** Cells × joints. Keeps a build under half a gigabyte, and its CSV within what `readArchive` takes. */
const MAX_GENES = 16_000_000;

export function recipeOf(options: BuildOptions): Recipe {
  const { geometry = DEFAULT_GEOMETRY, workers, signal, onProgress, ...given } = options;
  const settings = validate(archiveSettingsSchema, given, 'archive settings');
  const { gridSize, gridExtent = Infinity } = settings;
  const joints = geometry.links.length;
  if (geometry.stops.length !== joints || joints === 0 || !geometry.links.every((link) => link > 0)) {
    const found = `links [${geometry.links}] and ${geometry.stops.length} stops`;
    throw new LimberError(
      'bad-input',
      `A geometry needs links of positive length and a stop for each; found ${found}.`,
    );
  }
  if (gridSize ** 2 * joints > MAX_GENES) {
    const largest = Math.floor(Math.sqrt(MAX_GENES / joints));
    throw new LimberError('too-large', `With ${joints} joints the grid size is at most ${largest}, not ${gridSize}.`);
  }
  const length = round(armLength(geometry), 9);
  if (gridExtent <= length) {
    throw new LimberError('bad-input', `The grid's extent, ${gridExtent} m, must exceed the arm's ${length} m.`);
  }
  const blocked = geometry.stops.findIndex(({ min, max }) => min > angleOfGene(1) || max < angleOfGene(0));
  if (blocked >= 0) {
    throw new LimberError('bad-input', `Joint ${blocked}'s stops allow no angle within the ±90° that genes command.`);
  }
  return { geometry: commandedGeometry(geometry), settings };
}

/** The geometry as far as an archive depends on it: stops beyond the genes' ±90° make no difference. */
export function commandedGeometry({ links, linkWidth, stops, keepOuts }: Geometry): Geometry {
  const commanded = (angle: number): number => clamp(angle, angleOfGene(0), angleOfGene(1));
  const range = ({ min, max }: Range): Range => ({ min, max });
  return {
    links,
    linkWidth,
    stops: stops.map(({ min, max }) => ({ min: commanded(min), max: commanded(max) })),
    keepOuts: keepOuts.map(({ x, y }) => ({ x: range(x), y: range(y) })),
  };
}
