import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { LimberError, messageOf } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { degrees } from '../../base/plane.ts';
import { type OpenOptions, openRig } from '../../hal/open-rig.ts';
import type { Packet } from '../../hal/rig/devices.ts';
import type { Rig } from '../../hal/rig.ts';
import type { RigFile } from '../../hal/rig-file.ts';
import { integer } from './arguments.ts';
import { interruptible } from './interrupts.ts';
import { globalOptions, note, printable } from './output.ts';

export interface RigFlags {
  rig?: string;
  enable?: boolean;
  atRest?: boolean;
  trace?: boolean;
  host?: string;
  port?: number;
}

export interface Session {
  rig: Rig;
  /** Aborts on Ctrl-C, after the arm has been told to stop. */
  signal: AbortSignal;
  /** Turns torque on if the user allowed that, or throws. Call it once all input has been checked. */
  enable(): Promise<void>;
}

export function addRigOptions(command: Command, rigHelp = 'a rig file, or a built-in rig (default: sim)'): Command {
  return command
    .option('--rig <name|file>', rigHelp)
    .option('--enable', "allow a rig file's hardware to move")
    .option('--at-rest', 'confirm that an arm without position feedback is in its rest pose')
    .option('--trace', 'print every packet on stderr')
    .option('--host <address>', 'where to listen for a `push` tracker (default: 127.0.0.1)')
    .option('--port <n>', 'and on which port (default: 8080)', integer);
}

/**
 * Connects to a rig for one verb. An interruption stops the arm where it is. Otherwise an arm without feedback
 * parks, since it must start from its rest pose next time. Torque is off afterwards in every case.
 */
export function withRig<Result>(
  command: Command,
  file: RigFile,
  work: (session: Session) => Promise<Result>,
  seeds?: OpenOptions,
): Promise<Result> {
  const flags = command.opts<RigFlags>();
  return interruptible(async (signal) => {
    const rig = await openRig(file, { ...seeds, holder: `limber ${command.name()}` });
    let stopping: Promise<boolean> | undefined;
    const stop = (): void => {
      stopping = rig.stop(messageOf(signal.reason));
    };
    let positions: Awaited<ReturnType<typeof listen>>;
    try {
      signal.throwIfAborted();
      signal.addEventListener('abort', stop);
      rig.on('jam', (joint, angle) =>
        note(`Joint ${joint} jammed at ${round(degrees(angle), 1)}°. Going on without it.`),
      );
      if (flags.trace) rig.on('packet', tracePacket);
      positions = await listen(command, file, rig);
      return await work({ rig, signal, enable: () => enable(rig, flags, signal) });
    } finally {
      if (rig.state === 'ready' && !rig.parts.servos.abilities.feedback) {
        await rig.park().catch((error) => note(`The arm could not park: ${messageOf(error)}`));
      }
      signal.removeEventListener('abort', stop);
      if (stopping && !(await stopping))
        note('The device did not confirm the stop. Cut the power if the arm still moves.');
      await rig.close();
      await positions?.close();
    }
  });
}

/** A `push` tracker needs somewhere to post to, whichever verb is running. */
async function listen(
  command: Command,
  { settings }: RigFile,
  rig: Rig,
): Promise<{ close(): Promise<void> } | undefined> {
  if (settings.tracker.driver !== 'push') return undefined;
  const { host, port } = command.opts<RigFlags>();
  const { listenForPositions } = await import('../server/positions.ts');
  const { dataDir } = globalOptions(command);
  const listener = await listenForPositions(rig.parts.tracker, {
    host,
    port,
    dataDir,
    token: process.env.LIMBER_TOKEN,
  });
  note(
    `Taking positions at ${listener.url}/api/tracker/positions${listener.tokenFile ? `, with the token in ${listener.tokenFile}` : ''}`,
  );
  return listener;
}

/** Asks on the terminal. Ctrl-C at the prompt interrupts as it does anywhere else. */
export async function prompt(question: string, signal: AbortSignal): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await new Promise<string>((resolve, reject) => {
      terminal.on('close', () => reject(new LimberError('stopped', 'The input ended.')));
      terminal.question(question, { signal }).then((answer) => resolve(answer.trim()), reject);
    });
  } finally {
    terminal.close();
  }
}

async function enable(rig: Rig, flags: RigFlags, signal: AbortSignal): Promise<void> {
  if (rig.state !== 'disabled') return rig.enable();
  if (!flags.enable)
    throw new LimberError('wrong-state', `The rig ${rig.parts.name} is disabled. Add --enable to let it move.`);
  let { atRest } = flags;
  if (!atRest && !rig.parts.servos.abilities.feedback && process.stdin.isTTY) {
    const pose = rig.parts.rest.map((angle) => `${round(degrees(angle), 1)}°`).join(', ');
    atRest = /^y/i.test(await prompt(`Is the arm in its rest pose (${pose})? [y/N] `, signal));
  }
  await rig.enable({ atRest });
}

function tracePacket({ device, direction, frame }: Packet): void {
  const text = typeof frame === 'string' ? printable(frame) : Buffer.from(frame).toString('hex');
  note(`${device} ${direction === 'sent' ? '>' : '<'} ${text}`);
}
