#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { asLimberError, ERROR_CODES } from '../../base/errors.ts';
import { VERSION } from '../../platform/package.ts';
import { VERBS } from './verbs.ts';

const program = new Command('limber')
  .description('Finds, in a few physical trials, a command that puts a damaged arm back on its target.')
  .version(VERSION)
  .option('--data-dir <dir>', 'where the store and the archive cache live (or LIMBER_DATA_DIR)')
  .option('--json', 'print the result alone on stdout, as JSON')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Past a limit on file size, a write must fail rather than end the process with the arm still moving.
process.on('SIGXFSZ', () => {});

try {
  for (const [name, summary] of Object.entries(VERBS)) {
    const command = program.command(name).description(summary);
    // Loading only the verb that was named keeps start-up short.
    if (process.argv.includes(name)) (await import(`./verbs/${name}.ts`)).define(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : ERROR_CODES['bad-input'].exit;
  } else {
    const { code, message } = asLimberError(error);
    console.error(code === 'internal' ? error : `limber: ${message}`);
    process.exitCode = ERROR_CODES[code].exit;
  }
}
