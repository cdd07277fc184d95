import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { checkWritable, writeUserFile } from '../../../platform/files.ts';
import type { Run, RunSummary } from '../../api/runs.ts';
import { centimetres, pointWords } from '../../plots/words.ts';
import type { Replay } from '../../runs/replay.ts';
import { attemptsOf } from '../../runs/run.ts';
import { integer } from '../arguments.ts';
import { globalOptions, note, printResult, table } from '../output.ts';
import { attemptText, openingText, outcomeText } from '../run-text.ts';
import { runId, type Storage, withStorage } from '../storage.ts';

interface Context extends Storage {
  command: Command;
}

interface ExportFlags {
  out?: string;
  format?: 'csv' | 'json';
  report?: string;
}

const ID = ['<id>', "a run's id, or `last`"] as const;

export function define(runs: Command): void {
  const verb = (name: string, summary: string, act: (context: Context) => Promise<void> | void): Command => {
    const command = runs.command(name).description(summary);
    return command.action(() => withStorage(command, (storage) => act({ command, ...storage })));
  };
  verb('list', 'list runs, newest first', list)
    .option('--limit <n>', 'how many', integer, 20)
    .option('--campaign <id>', "only this campaign's; `none` leaves all campaigns out");
  verb('show', 'show a run, trial by trial', show).argument(...ID);
  verb('export', 'write a run as CSV or JSON, or as a report', exportRun)
    .argument(...ID)
    .option('--out <file>', 'a .csv or .json file (default: stdout)')
    .addOption(new Option('--format <format>', "by default the file's extension, or csv").choices(['csv', 'json']))
    .option('--report <file.html>', 'write a self-contained report');
  verb('replay', 'check that the strategy chooses the same again; nothing moves', replay).argument(...ID);
}

function namedRun({ command, store }: Context): Run {
  return store.runs.get(runId(store, command.args[0]));
}

function list({ command, store }: Context): void {
  const { limit, campaign } = command.opts<{ limit: number; campaign?: string }>();
  if (limit < 1) throw new LimberError('bad-input', '--limit must be at least 1.');
  if (campaign && campaign !== 'none') store.campaigns.get(campaign);
  const { items, next } = store.runs.list({ limit, campaign });
  const row = (run: RunSummary): (string | number)[] => [
    ...[
      run.id,
      `${run.createdAt.slice(0, 19)}Z`,
      run.rig,
      run.strategy,
      run.damage,
      pointWords(run.target),
      run.status,
      run.trialCount,
    ],
    ...[run.closest ? centimetres(run.closest.distance ?? 0) : '', run.label ?? ''],
  ];
  const header = ['run', 'started', 'rig', 'strategy', 'damage', 'target', 'status', 'trials', 'closest', 'label'];
  printResult(command, items, () => (items.length > 0 ? table([header, ...items.map(row)]) : 'No runs yet.'));
  if (next !== null) note('There are older runs: raise --limit to see them.');
}

function show(context: Context): void {
  printResult(context.command, namedRun(context), (run) =>
    [openingText(run), ...attemptsOf(run).map(attemptText), outcomeText(run)].join('\n'),
  );
}

async function exportRun(context: Context): Promise<void> {
  const { command, store, library } = context;
  const { out, report, format = impliedFormat(command, out) } = command.opts<ExportFlags>();
  const run = namedRun(context);
  if (report) {
    await checkWritable(report, '.html', '.htm');
    const { writeRunReport } = await import('../../figures/run-report.tsx');
    const archive = run.archive ? await library.get(run.archive) : undefined;
    await writeRunReport(report, [{ run, archive, history: store.runs.historyOf(run) }]);
  }
  const text =
    format === 'json' ? `${JSON.stringify(run, null, 2)}\n` : (await import('../../runs/export.ts')).runCsv(run);
  if (out) await writeUserFile(out, text);
  if (out || report)
    printResult(command, { id: run.id, out, report }, () => `Wrote ${[out, report].filter(Boolean).join(' and ')}.`);
  else process.stdout.write(text);
}

function impliedFormat(command: Command, out?: string): string {
  if (!out) return globalOptions(command).json ? 'json' : 'csv';
  const format = extname(out).slice(1).toLowerCase();
  if (format === 'csv' || format === 'json') return format;
  throw new LimberError(
    'bad-input',
    `Expected a file name that ends in .csv or .json, found ${out}. Or give --format.`,
  );
}

async function replay(context: Context): Promise<void> {
  const { command, store, library } = context;
  const { replayRun } = await import('../../runs/replay.ts');
  const run = namedRun(context);
  const result = replayRun(run, await library.get(run.archive), store.runs.historyOf(run));
  const line = ({ trial, same }: Replay['steps'][number]): string =>
    `  ${trial === null ? 'refused move' : `trial ${trial}`}: ${same ? 'the same' : 'a different'} controller`;
  const verdict = result.repeats ? 'The run repeats.' : 'The run does not repeat: the strategy has changed since.';
  printResult(command, result, ({ steps }) => [openingText(run), ...steps.map(line), verdict].join('\n'));
  if (!result.repeats) process.exitCode = 1;
}
