import type { Command } from 'commander';

export interface GlobalOptions {
  json?: boolean;
  dataDir?: string;
}

export function globalOptions(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>();
}

/** Prints a verb's result on stdout: as JSON under `--json`, otherwise as `describe` words it. */
export function printResult<Result>(command: Command, result: Result, describe: (result: Result) => string): void {
  console.log(globalOptions(command).json ? JSON.stringify(result, null, 2) : describe(result));
}

/** Logs and progress go to stderr, so that stdout holds only the result. */
export function note(text: string): void {
  console.error(text);
}

/** Shows progress on one line of a terminal, or at each tenth of the work in a log. */
export function progress(label: string): (done: number, total: number) => void {
  const steps = process.stderr.isTTY ? 100 : 10;
  let shown = 0;
  return (done, total) => {
    const step = Math.floor((steps * done) / total);
    if (step === shown) return;
    shown = step;
    const line = `${label}: ${(100 * step) / steps}%`;
    process.stderr.write(process.stderr.isTTY ? `\r${line}${done >= total ? '\n' : ''}` : `${line}\n`);
  };
}

/** Users' text with its control characters made harmless to a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** Aligns rows under the first, which is the header. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0].map((_, column) => cells.reduce((width, row) => Math.max(width, row[column].length), 0));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}
