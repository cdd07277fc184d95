import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import Papa from 'papaparse';
import { LimberError, messageOf } from '../../base/errors.ts';
import { parseDecimal } from '../../base/numbers.ts';
import { readUserFile } from '../../platform/files.ts';

export interface TableFormat {
  /** Completes "expected …" in the message for a file with no such header. */
  expected: string;
  maxBytes: number;
  maxRows: number;
  /** Given a row's cells in lower case: the columns to read if this is the header, else nothing. */
  pick(names: string[]): string[] | undefined;
  /** Names for the columns of a file that has no header, if such a file is allowed at this width. */
  impliedHeader?(width: number): string[] | undefined;
}

export interface Table {
  /** The numbers in each picked column, by its name. */
  columns: Map<string, number[]>;
  /** Each row's number in the file, as a spreadsheet shows it. */
  rowNumbers: number[];
}

interface Layout {
  delimiter: string;
  names: string[];
  picked: string[];
  /** How many rows come before the data. */
  skip: number;
}

const DELIMITERS = [',', ';', '\t', '|', ' '];
/** The header is looked for in this many characters at the top. */
const HEAD_LENGTH = 65_536;

/**
 * Reads columns of numbers from a delimited file, gzipped if its name says so. The delimiter is the one that makes a
 * header appear. Titles above it, empty rows, `#` comments, other columns and decimal commas make no difference.
 */
export async function readTable(path: string, format: TableFormat): Promise<Table> {
  const text = await readText(path, format.maxBytes);
  const layout = findLayout(text.slice(0, HEAD_LENGTH), format);
  if (!layout) {
    const found = text.trim() ? `it begins ${quoted(text.trimStart().split(/[\r\n]/, 1)[0])}` : 'it is empty';
    throw new LimberError('bad-file', `${path}: expected ${format.expected}, as UTF-8 text, but ${found}.`);
  }
  const { delimiter, names, picked, skip } = layout;
  for (const name of picked) {
    if (!names.includes(name)) throw new LimberError('bad-file', `${path} has no column ${name}.`);
    if (names.indexOf(name) !== names.lastIndexOf(name)) {
      throw new LimberError('bad-file', `${path} has two columns named ${name}; rename or remove one.`);
    }
  }

  const places = picked.map((name) => names.indexOf(name));
  const columns = picked.map((): number[] => []);
  const rowNumbers: number[] = [];
  forEachRow(text, delimiter, (cells, row, fault) => {
    if (row <= skip) return;
    if (fault) throw badRow(path, row, 'a quotation mark is not closed where its cell ends');
    if (isBlank(cells)) return;
    if (cells.length > names.length && !isBlank(cells.slice(names.length))) {
      const hint = delimiter === ',' ? '; with decimal commas, separate the cells by semicolons' : '';
      throw badRow(path, row, `expected ${names.length} cells, found ${cells.length}${hint}`);
    }
    if (rowNumbers.push(row) > format.maxRows) {
      throw new LimberError('too-large', `${path} has more rows than the limit of ${format.maxRows}.`);
    }
    places.forEach((place, column) => {
      const value = numberIn(cells[place] ?? '');
      if (Number.isNaN(value)) {
        const found = place < cells.length ? `found ${quoted(cells[place])}` : 'but the row ends before it';
        throw badRow(path, row, `expected a number for ${picked[column]}, ${found}`);
      }
      columns[column].push(value);
    });
  });
  if (rowNumbers.length === 0) throw new LimberError('bad-file', `${path} has a header but no rows.`);
  return { columns: new Map(picked.map((name, column) => [name, columns[column]])), rowNumbers };
}

export function badRow(path: string, row: number, cause: string): LimberError {
  return new LimberError('bad-file', `${path}, row ${row}: ${cause}.`);
}

async function readText(path: string, maxBytes: number): Promise<string> {
  const bytes = await readUserFile(path, maxBytes);
  const unpackable = (cause: NodeJS.ErrnoException): never => {
    throw cause.code === 'ERR_BUFFER_TOO_LARGE'
      ? new LimberError('too-large', `${path} unpacks to more than the limit of ${maxBytes} bytes.`)
      : new LimberError('bad-file', `Cannot unpack ${path}: ${messageOf(cause)}.`, { cause });
  };
  const plain = /\.gz$/i.test(path)
    ? await promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch(unpackable)
    : bytes;
  return new TextDecoder().decode(plain).replace(/\r\n?/g, '\n');
}

function findLayout(head: string, { pick, impliedHeader }: TableFormat): Layout | undefined {
  const readings = DELIMITERS.map((delimiter) => {
    const rows: string[][] = [];
    forEachRow(head, delimiter, (cells) => rows.push(cells));
    return { delimiter, rows };
  });
  for (const { delimiter, rows } of readings) {
    for (const [index, cells] of rows.entries()) {
      const names = cells.map(columnName);
      const picked = pick(names);
      if (picked) return { delimiter, names, picked, skip: index + 1 };
    }
  }
  // Without a header the numbers must come first: a row above them could be a header that says something else.
  for (const { delimiter, rows } of readings) {
    const cells = rows.find((row) => !isBlank(row)) ?? [];
    const names = cells.every((cell) => !Number.isNaN(numberIn(cell))) ? impliedHeader?.(cells.length) : undefined;
    const picked = names && pick(names);
    if (picked) return { delimiter, names, picked, skip: 0 };
  }
  return undefined;
}

function forEachRow(text: string, delimiter: string, visit: (cells: string[], row: number, fault: boolean) => void) {
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // Columns that are lined up with spaces have runs of them between the cells.
    step: ({ data, errors }) => visit(delimiter === ' ' ? data.filter(Boolean) : data, ++row, errors.length > 0),
  });
}

/** `X`, ` x `, `x (m)` and NumPy's `# x` all name the column x. */
function columnName(cell: string): string {
  return cell
    .toLowerCase()
    .replace(/^\s*#|[([]m[)\]]|"/g, '')
    .trim();
}

function numberIn(cell: string): number {
  return parseDecimal(cell.replace(',', '.'));
}

function isBlank(cells: string[]): boolean {
  return cells.every((cell) => !cell.trim()) || cells[0].startsWith('#');
}

function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
