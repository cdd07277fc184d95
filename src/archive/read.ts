import { LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { armLength, type Geometry, MAX_JOINTS, uniformGeometry } from '../../hal/model/geometry.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { MAX_GRID_SIZE } from '../api/archives.ts';
import { badRow, readTable, type Table } from '../tables/read.ts';
import { type Archive, eliteCount, performanceOf } from './archive.ts';
import { defaultExtent } from './grid.ts';
import { countOddRows, distinctRows, fitGridSize } from './survey.ts';

export interface ReadOptions {
  /** The arm that the genes will drive; unless given, the default arm with as many joints as the file has genes. */
  geometry?: Geometry;
  /** Told of rows that are duplicates, collide, pass a stop or misstate their position. All such rows are kept. */
  onNote?(text: string): void;
}

/** Our genes are c0, c1, …, and pyribs's are solution_0, solution_1, …. */
const GENE_PREFIXES = ['c', 'solution_'];
/** Ours, then pyribs's, today and in earlier versions. */
const POSITION_COLUMNS = [
  ['x', 'y'],
  ...['measures_', 'measure_', 'behavior_'].map((name) => [`${name}0`, `${name}1`]),
];
/** pymap_elites writes no header, and these columns before the genes. */
const PYMAP_COLUMNS = ['fitness', 'centroid_0', 'centroid_1', 'measures_0', 'measures_1'];

/** As a share of the arm's length: more than rounded digits or measured links explain. */
const POSITION_TOLERANCE = 0.03;

/** Reads our CSV, pyribs's CSV or pymap_elites's .dat, gzipped or not. The genes count; the rest is worked out anew. */
export async function readArchive(path: string, options: ReadOptions = {}): Promise<Archive> {
  const table = await readTable(path, {
    expected: "an archive with the columns c0, c1, … or pyribs's solution_0, solution_1, …, or a .dat of pymap_elites",
    maxBytes: 256 * 2 ** 20,
    maxRows: MAX_GRID_SIZE ** 2,
    pick: pickColumns,
    impliedHeader: /\.dat(\.gz)?$/i.test(path) ? pymapHeader : undefined,
  });
  const geneNames = [...table.columns.keys()].filter((name) => !POSITION_COLUMNS.flat().includes(name));
  const geometry = options.geometry ?? uniformGeometry(Math.min(geneNames.length, MAX_JOINTS));
  if (geneNames.length !== geometry.links.length) {
    const joints = options.geometry ? `this arm has ${geometry.links.length}` : `an arm has at most ${MAX_JOINTS}`;
    throw badRow(path, table.rowNumbers[0], `made for another arm: ${geneNames.length} genes, but ${joints} joints`);
  }

  const archive = evaluateRows(path, table, geneNames, geometry);
  const misplaced = checkPositions(path, table, archive);
  const distinct = distinctRows(archive);
  archive.gridSize = fitGridSize(archive, distinct);
  if (options.onNote) {
    const { duplicates, colliding, beyondStops } = countOddRows(archive, distinct);
    const findings = [
      [duplicates, 'are duplicates of an earlier row'],
      [colliding, 'collide'],
      [beyondStops, "pass a joint's stop"],
      [misplaced, 'state a position that their genes do not give; the genes count'],
    ];
    for (const [count, finding] of findings) {
      if (count) options.onNote(`${path}: ${count} of ${eliteCount(archive)} rows ${finding}.`);
    }
  }
  return archive;
}

function pickColumns(names: string[]): string[] | undefined {
  const position = POSITION_COLUMNS.find((pair) => pair.every((name) => names.includes(name))) ?? [];
  for (const prefix of GENE_PREFIXES) {
    const pattern = new RegExp(`^${prefix}\\d+$`);
    const genes = [...new Set(names.filter((name) => pattern.test(name)))];
    if (genes.length > 0) return [...genes.map((_, joint) => prefix + joint), ...position];
  }
  return undefined;
}

function pymapHeader(width: number): string[] {
  return Array.from({ length: width }, (_, column) => PYMAP_COLUMNS[column] ?? `c${column - PYMAP_COLUMNS.length}`);
}

function evaluateRows(path: string, { columns, rowNumbers }: Table, geneNames: string[], geometry: Geometry): Archive {
  const joints = geneNames.length;
  const geneColumns = [...columns.values()].slice(0, joints);
  const [genes, x, y, performance] = [joints, 1, 1, 1].map((width) => new Float64Array(width * rowNumbers.length));
  for (let row = 0; row < rowNumbers.length; row++) {
    const controller = geneColumns.map((column) => column[row]);
    const outside = controller.findIndex((gene) => gene < 0 || gene > 1);
    if (outside >= 0) {
      throw badRow(path, rowNumbers[row], `the gene ${geneNames[outside]} is ${controller[outside]}, outside [0, 1]`);
    }
    genes.set(controller, row * joints);
    ({ x: x[row], y: y[row] } = tipPosition(geometry, controller.map(angleOfGene)));
    performance[row] = performanceOf(controller);
  }
  return { geometry, gridSize: 0, genes, x, y, performance };
}

/** Counts the rows whose stated position is not where this arm's tip goes, and refuses the file if that is most. */
function checkPositions(path: string, { columns, rowNumbers }: Table, { geometry, x, y }: Archive): number {
  const [statedX, statedY] = [...columns.values()].slice(geometry.links.length);
  if (!statedX) return 0;
  const length = armLength(geometry);
  const inMetres = (value: number): number => value;
  // Other programs often scale positions to [0, 1], across the grid or across the arm's reach.
  const scaled = [defaultExtent(geometry), length].map((extent) => (value: number) => (2 * value - 1) * extent);
  const [misplaced] = (columns.has('x') ? [inMetres] : [inMetres, ...scaled])
    .map((metres) =>
      [...x.keys()].filter(
        (row) => Math.hypot(metres(statedX[row]) - x[row], metres(statedY[row]) - y[row]) > POSITION_TOLERANCE * length,
      ),
    )
    .sort((a, b) => a.length - b.length);
  if (misplaced.length <= x.length / 2) return misplaced.length;

  const [row] = misplaced;
  const point = (...values: number[]): string => `(${values.map((value) => round(value, 3)).join(', ')})`;
  throw new LimberError(
    'bad-file',
    `${path}, row ${rowNumbers[row]}: made for another arm. The row states ${point(statedX[row], statedY[row])}, but ` +
      `its genes put the tip of this ${round(length, 3)} m arm at ${point(x[row], y[row])}, and ${misplaced.length} ` +
      `of ${x.length} rows disagree like that. Name the rig that it was made for, or build an archive for this one.`,
  );
}
