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
/** The label of a row that a spreadsheet adds below the data, and whose numbers must not pass for data. */
const SUMMARY = /^\s*((grand |sub)?totals?|sum|mean|average)\s*(:\s*)?$/i;
/** The header is looked for in this many characters at the top. */
const HEAD_LENGTH = 65_536;
const MAX_LINE_LENGTH = 65_536;
/** Empty ones too; twice what a spreadsheet holds. */
const MAX_LINES = 2 ** 21;

/**
 * Reads columns of numbers from a delimited file, gzipped if its name says so. The delimiter is the one that makes a
 * header appear. Titles above it, empty rows, `#` comments, other columns and decimal commas make no difference.
 */
export async function readTable(path: string, format: TableFormat): Promise<Table> {
  const text = await readText(path, format.maxBytes);
  if (text.includes('\0')) {
    const remedy = 'Save it as CSV in UTF-8; if it is gzipped, end its name in .gz';
    throw new LimberError('bad-file', `${path} is not UTF-8 text. ${remedy}.`);
  }
  checkLines(path, text);
  const layout = findLayout(text.slice(0, HEAD_LENGTH), format);
  if (!layout) {
    const found = text.trim() ? `it begins ${quoted(text.trimStart().split(/[\r\n]/, 1)[0])}` : 'it is empty';
    const hint = format.impliedHeader && text.trim() ? ' With no header, a title must begin with "# ".' : '';
    throw new LimberError('bad-file', `${path}: expected ${format.expected}, but ${found}.${hint}`);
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
    if (!isData(cells)) return;
    const tooMany = cells.length > names.length && cells.slice(names.length).some(hasText);
    // Between spaces, an empty cell leaves no trace, and those after it would pass for their neighbours.
    const tooFew = delimiter === ' ' && cells.length < names.length;
    if (tooMany || tooFew) {
      const hint = delimiter === ',' ? '; with decimal commas, separate the cells by semicolons' : '';
      throw badRow(path, row, `expected ${names.length} cells, found ${cells.length}${hint}`);
    }
    if (SUMMARY.test(cells[0])) throw badRow(path, row, `${quoted(cells[0])} sums up the other rows; remove it`);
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
  return new TextDecoder().decode(plain);
}

/** The CR of a CRLF is trimmed with its cell, so that a file may mix both kinds. Old Macs end a line with CR alone. */
function lineBreakOf(text: string): '\n' | '\r' {
  return text.includes('\n') ? '\n' : '\r';
}

/** Refuses, before any parsing, a file whose lines or cells would not fit in memory. */
function checkLines(path: string, text: string): void {
  const lineBreak = lineBreakOf(text);
  for (let start = 0, line = 1; start < text.length; line++) {
    const next = text.indexOf(lineBreak, start) + 1 || text.length;
    if (next - start > MAX_LINE_LENGTH) {
      throw new LimberError(
        'too-large',
        `${path}, line ${line}: longer than the limit of ${MAX_LINE_LENGTH} characters.`,
      );
    }
    if (line > MAX_LINES) throw new LimberError('too-large', `${path} has more lines than the limit of ${MAX_LINES}.`);
    start = next;
  }
}

function findLayout(head: string, { pick, impliedHeader }: TableFormat): Layout | undefined {
  const readings = DELIMITERS.map((delimiter) => {
    const rows: string[][] = [];
    forEachRow(head, delimiter, (cells) => rows.push(cells));
    return { delimiter, rows };
  });
  for (const { delimiter, rows } of readings) {
    for (const [index, cells] of rows.entries()) {
      // Between spaces, a header's `#` and `(m)` are cells that no row has.
      const names = cells.map(columnName).filter((name) => name || delimiter !== ' ');
      const picked = pick(names);
      if (picked) return { delimiter, names, picked, skip: index + 1 };
    }
  }
  // Without a header the numbers must come first: a row above them could be a header that says something else.
  for (const { delimiter, rows } of readings) {
    const first = rows.find(isData) ?? [];
    const cells = first.slice(0, first.findLastIndex(hasText) + 1);
    const names = cells.every((cell) => !Number.isNaN(numberIn(cell))) ? impliedHeader?.(cells.length) : undefined;
    const picked = names && pick(names);
    if (picked) return { delimiter, names, picked, skip: 0 };
  }
  return undefined;
}

function forEachRow(
  text: string,
  delimiter: string,
  visit: (cells: string[], row: number, fault: boolean) => void,
): void {
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: lineBreakOf(text),
    step: ({ data, errors }) => visit(delimiter === ' ' ? data.filter(hasText) : data, ++row, errors.length > 0),
  });
}

/** `X`, ` x `, `x (m)` and NumPy's `# x` all name the column x; `Target X` is target_x. */
function columnName(cell: string): string {
  return cell
    .toLowerCase()
    .replace(/^\s*#|[([]m[)\]]|"/g, '')
    .trim()
    .replaceAll(' ', '_');
}

function numberIn(cell: string): number {
  return parseDecimal(cell.replace(',', '.'));
}

function hasText(cell: string): boolean {
  return cell.trim() !== '';
}

/** A comment has a space after its `#`; a label such as `#1` and a spreadsheet's `#N/A` have none. */
function isData(cells: string[]): boolean {
  return cells.some(hasText) && !/^#(\s|$)/.test(cells[0]);
}

function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
