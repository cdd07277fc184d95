import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { LimberError } from '../../base/errors.ts';
import { writeUserFile } from '../../platform/files.ts';
import { toCsv } from '../tables/write.ts';
import { type Archive, controllerAt, eliteCount } from './archive.ts';

const ROWS_PER_PIECE = 500;

/** An archive's CSV text, in pieces that each take a few milliseconds to make, for a server to stream. */
export function* archiveCsv(archive: Archive): Generator<string> {
  const { geometry, x, y, performance } = archive;
  yield toCsv([['x', 'y', 'performance', ...geometry.links.map((_, joint) => `c${joint}`)]]);
  for (let first = 0; first < eliteCount(archive); first += ROWS_PER_PIECE) {
    const rows: number[][] = [];
    for (let elite = first; elite < Math.min(first + ROWS_PER_PIECE, eliteCount(archive)); elite++) {
      rows.push([x[elite], y[elite], performance[elite], ...controllerAt(archive, elite)]);
    }
    yield toCsv(rows);
  }
}

/** Lets a caller refuse a name before the work of making the archive. */
export function checkArchiveName(path: string): void {
  if (!/\.csv(\.gz)?$/i.test(path)) {
    throw new LimberError('bad-input', `An archive is written as .csv or .csv.gz, but ${path} ends in neither.`);
  }
}

/** Writes .csv or .csv.gz with every digit. An existing file is replaced whole or not at all. */
export async function writeArchive(path: string, archive: Archive): Promise<void> {
  checkArchiveName(path);
  const bytes = Buffer.concat(Array.from(archiveCsv(archive), (piece) => Buffer.from(piece)));
  // Random digits hardly repeat, so a longer search for repeats gains nothing.
  await writeUserFile(path, /\.gz$/i.test(path) ? await promisify(gzip)(bytes, { level: 1 }) : bytes);
}
