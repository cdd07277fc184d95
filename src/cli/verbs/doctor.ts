import type { Command } from 'commander';
import { ERROR_CODES } from '../../../base/errors.ts';
import { counted } from '../../plots/words.ts';
import type { Finding } from '../../setup/doctor.ts';
import { note, printable, printResult } from '../output.ts';
import { addRigOptions, type RigFlags, withRig } from '../rig-session.ts';
import { requireRig } from '../setup/arguments.ts';
import { energise, requireEnable } from '../setup/dialogue.ts';

interface Flags extends RigFlags {
  move?: boolean;
  archive?: string;
}

const LABELS = { ok: 'ok', todo: 'to do', warning: 'WARNING', problem: 'PROBLEM' };

export function define(command: Command): void {
  addRigOptions(command, 'a rig file, or a built-in rig')
    .option('--move', "straighten the arm and turn each joint by 10°, to check it and measure the tracker's latency")
    .option('--archive <file>', 'check that this archive was made for the arm')
    .action(async (flags: Flags) => {
      const { move, archive } = flags;
      const { doctor } = await import('../../setup/doctor.ts');
      const findings = await doctor(requireRig(flags.rig), {
        move,
        archive,
        onStep: (what) => note(`${what}…`),
        connect: (file, work) =>
          withRig(command, file, (session) => {
            if (move) requireEnable(session, flags, '--move turns each joint.');
            return work({ ...session, enable: () => energise(session, session.rig.parts.calibrated) });
          }),
      });
      const problems = findings.filter(({ status }) => status === 'problem');
      printResult(command, { ok: problems.length === 0, findings }, () => describe(findings, problems.length, move));
      process.exitCode = Math.max(0, ...problems.map(({ code }) => (code ? ERROR_CODES[code].exit : 1)));
    });
}

function describe(findings: readonly Finding[], problems: number, moved = false): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const entries = findings.flatMap(({ check, status, expected, found, remedy }) => {
    const brief = status === 'ok' || status === 'todo';
    const lines = [
      ...(brief ? [found] : [`expected: ${expected}`, ...found.split('\n').map((line) => `found:    ${line}`)]),
      ...(remedy ? [brief ? remedy : `do:       ${remedy}`] : []),
    ];
    const head = `${LABELS[status].padEnd(7)}  ${check.padEnd(width)}`;
    return lines.map((line, index) => `${index ? ' '.repeat(head.length) : head}  ${printable(line)}`);
  });
  const unmoved = moved || problems ? '' : ' Nothing was moved; --move --enable checks the joints and the latency too.';
  return [...entries, '', `${problems ? counted(problems, 'problem') : 'No problem'} found.${unmoved}`].join('\n');
}
