import Papa from 'papaparse';

export type Cell = string | number | boolean | null | undefined;

/** What a spreadsheet would run. Papa's own pattern misses text with a line break in it, or a space before it. */
const FORMULA = /^(\s*[=+\-@]|[\t\r])/;

/**
 * Rows as CSV, each ending in a line break, so that pieces of a long table can be joined. Numbers keep every digit and
 * their sign; text that a spreadsheet would run as a formula gets a leading apostrophe. So pass numbers as numbers.
 */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  if (rows.length === 0) return '';
  // Where a spreadsheet splits at semicolons or tabs, text must not begin a new cell either.
  const quotes = (cell: Cell): boolean => typeof cell === 'string' && /[;\t]/.test(cell);
  return `${Papa.unparse(rows as Cell[][], { newline: '\n', escapeFormulae: FORMULA, quotes })}\n`;
}
