import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse, parseDocument, stringify } from 'yaml';
import { scratch, startLimber } from '../support/cli.ts';

/** Writes a rig file, and returns its path. */
export function rigFile(settings) {
  const path = join(scratch(), 'rig.yaml');
  writeFileSync(path, `# The arm by the window\n${stringify(settings)}`);
  return path;
}

export const settingsIn = (path) => parse(readFileSync(path, 'utf8'));

/** Changes a rig file as a person would in an editor: `{ 'tracker.samples': 10 }`. */
export function edit(path, changes) {
  const document = parseDocument(readFileSync(path, 'utf8'));
  for (const [key, value] of Object.entries(changes)) document.setIn(key.split('.'), value);
  writeFileSync(path, document.toString());
}

/** Runs `limber emulate` until the test ends. `type` is a line at its prompt, and resolves to what is then seen. */
export async function emulate({ onTestFinished }, rig, ...flags) {
  const args = ['emulate', '--rig', rig, '--dir', scratch(), '--camera-port', 0, '--json', ...flags];
  const { child, ended, output } = startLimber(args);
  const end = () => {
    child.kill();
    return ended;
  };
  onTestFinished(end);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`The emulator ended: ${output.stderr}`);
    return JSON.parse(value);
  };
  const type = (line) => {
    child.stdin.write(`${line}\n`);
    return next();
  };
  return { ...(await next()), type, end };
}

/** Runs a verb, and looks at the arm all the while. */
export async function watching(bench, ...args) {
  const { child, ended } = startLimber(args);
  const sights = [];
  while (child.exitCode === null) {
    sights.push(await bench.type('look'));
    await sleep(40);
  }
  return { ...(await ended), sights };
}

export const findingOf = ({ findings }, check) => findings.findLast((finding) => finding.check === check);
export const problemsOf = ({ findings }) => findings.filter(({ status }) => status === 'problem');
