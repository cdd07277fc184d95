import { LimberError, messageOf } from '../../base/errors.ts';
import { parseDecimal } from '../../base/numbers.ts';
import type { Genome } from './genome.ts';
import { BLOCK_TYPES, type Block, checkBlockCount, connectedToFirst, type Robot } from './robot.ts';

const EMPTY_CELL = /^[ .·_-]?$/;
const MAX_CHARACTERS = 100_000;
/** A spreadsheet's error, such as #N/A or #REF!, is no comment. */
const COMMENT = /#(?![A-Z][A-Z/]).*|^```.*/;
const CELL_SEPARATOR = /[\t,;|]/;

function badInput(message: string): never {
  throw new LimberError('bad-input', message);
}

/** Words that cannot be a mistyped row of blocks or floats: a title, or a header such as `gene` or `g0,g1`. */
function isTitle(line: string): boolean {
  if (/[.,]\d+\W*$/.test(line) || !/^\W*\p{L}/u.test(line)) return false;
  const foreignLetters = line.match(/[^\P{L}NEne]/gu)?.length ?? 0;
  return /^\W*gen/i.test(line) || (foreignLetters >= 2 && (/\p{L}{4}/u.test(line) || !/[/\\]/.test(line)));
}

/** The lines that matter: no comments, and no titles or blank lines above or below. */
function contentLines(text: string): string[] {
  const lines = text
    .split(/\r\n?|\n/)
    .filter((line) => line.trimStart().search(COMMENT) !== 0)
    .map((line) => line.replace(COMMENT, '').replaceAll('\u00a0', ' ').trimEnd());
  const isFilled = (line: string): boolean => /[^\s,;"']/.test(line);
  const first = lines.findIndex((line) => isFilled(line) && !isTitle(line));
  return lines.slice(first < 0 ? lines.findIndex(isFilled) : first, lines.findLastIndex(isFilled) + 1);
}

function parseGenome(lines: readonly string[]): Genome {
  // Skipping an empty cell would give each later float another meaning.
  const gap = lines.find((line) => /(^|[,;]) ?[,;] ?[\d.]|\d\t\t+[\d.]/.test(line));
  if (gap) badInput(`Expected a float in every cell, found an empty one in "${gap.slice(0, 60)}".`);
  const text = lines
    .join('\n')
    .replace(/^\W*genome\W*?[\s:=,;]/i, '')
    .replace(/","|[[\]()"']/g, ' ');
  const words = text.split(/[\s;]+/).filter((word) => /[^,]/.test(word));
  const hasDecimalCommas = words.length > 1 && words.every((word) => /^\d(,\d+)?(e-?\d+)?$/i.test(word));
  const floats = hasDecimalCommas
    ? words.map((word) => word.replace(',', '.'))
    : words.flatMap((word) => word.split(/[,|]/).filter(Boolean));
  return floats.map((float, index) => {
    const gene = parseDecimal(float);
    if (!(gene >= 0 && gene <= 1)) {
      badInput(`Expected a number from 0 to 1 as float ${index + 1}, found "${float.slice(0, 30)}".`);
    }
    return gene;
  });
}

/** The output of `morph evolve --json` or `morph score --json`, or any object with a `genome`. */
function parseJson(text: string): RobotInput {
  let saved: { genome?: Genome; best?: { genome?: Genome }; settings?: RobotInput['settings'] };
  try {
    saved = JSON.parse(text);
  } catch (error) {
    badInput(`Expected JSON after "{": ${messageOf(error)}`);
  }
  const genome = saved.genome ?? saved.best?.genome ?? badInput('Expected "genome" or "best.genome" in the JSON.');
  return { genome, settings: saved.settings };
}

/** Each row's cells: its characters or, as a spreadsheet saves them, its separated fields. */
function cellsOf(lines: readonly string[]): string[][] {
  const fields = lines.map((line) => line.split(CELL_SEPARATOR).map((field) => field.replaceAll('"', '').trim()));
  if (fields.some((row) => row.length > 1) && fields.flat().every((field) => field.length <= 1)) return fields;
  // Separators between longer runs of cells end rows, as in N/|NE.
  const rows = lines.flatMap((line) => line.replace(/^(\s*)"(.*)"$/, '$1$2').split(/[,;|]/));
  return rows.map((row) => [...row.replaceAll('\t', ' '.repeat(8))]);
}

function parseDrawing(lines: readonly string[]): Robot {
  if (lines.some((line) => line.includes('\\n') && /[NE]/.test(line))) {
    badInput('"\\n" could be a line break or the blocks \\ and N. Put | between rows, or write N as a capital.');
  }
  const blocks: Block[] = [];
  const rows = cellsOf(lines);
  rows.forEach((cells, row) => {
    cells.forEach((cell, column) => {
      const type = BLOCK_TYPES.find((letter) => letter === cell.toUpperCase());
      if (type) blocks.push({ x: column, y: -row, type });
      else if (!EMPTY_CELL.test(cell)) {
        const place = `row ${row + 1}, column ${column + 1}`;
        badInput(`Expected N, /, \\, E or . in a drawing, found ${JSON.stringify(cell)} at ${place}.`);
      }
    });
  });
  if (blocks.length === 0) badInput('The drawing has no blocks.');
  checkBlockCount(blocks);

  // If every other column holds only spaces, the drawing was typed with a space between cells.
  const [first] = blocks;
  const isGap = (cell: string, column: number): boolean => (column - first.x) % 2 === 0 || cell === ' ';
  const spacing = rows.every((cells) => cells.every(isGap)) ? 2 : 1;
  const robot = blocks.map(({ x, y, type }) => ({ x: (x - first.x) / spacing, y: y - first.y, type }));
  const connected = connectedToFirst(robot);
  const loose = blocks.find((_, index) => !connected.includes(robot[index]));
  if (loose) {
    const place = `row ${1 - loose.y}, column ${loose.x + 1}`;
    badInput(`Expected a robot in one piece, but the ${loose.type} at ${place} is not connected to the first block.`);
  }
  return robot;
}

export interface RobotInput {
  /** Exactly one of `genome` and `robot` is given. */
  genome?: Genome;
  robot?: Robot;
  /** How the genome is encoded, if the text says so. */
  settings?: { encoding?: string; bound?: number };
}

/** Reads a genome, or a drawing whose blocks are numbered in reading order with the first at the origin. */
export function parseRobotInput(text: string): RobotInput {
  if (text.includes('\0')) badInput('Expected plain text, found UTF-16 or binary data. Save the file as UTF-8.');
  if (text.trimStart().startsWith('{')) return parseJson(text);
  if (text.length > MAX_CHARACTERS) {
    throw new LimberError('too-large', `The text has ${text.length} characters; the limit is ${MAX_CHARACTERS}.`);
  }
  const lines = contentLines(text);
  if (lines.length === 0)
    badInput('Expected a genome such as ".1 .1 .1 .6" or a drawing such as "N/E", found nothing.');
  return lines.some((line) => /\d|^\s*\[\s*\]$/.test(line))
    ? { genome: parseGenome(lines) }
    : { robot: parseDrawing(lines) };
}
