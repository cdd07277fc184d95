import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { type FoundDevice, probePort, SERVO_DRIVERS, type ServoDriver } from '../../../hal/probe.ts';
import { listPorts } from '../../../hal/serial/ports.ts';
import { integer } from '../arguments.ts';
import { note, printable, printResult, table } from '../output.ts';
import { oneOf } from '../setup/arguments.ts';
import { portsText } from '../setup/ports-text.ts';

interface Flags {
  probe?: string;
  driver?: ServoDriver;
  baud?: number;
}

export function define(command: Command): void {
  command
    .option('--probe <port>', 'write to this port, to find out what is on it; nothing moves')
    .option('--driver <name>', `probe only for ${SERVO_DRIVERS.join(', ')}`, oneOf(SERVO_DRIVERS))
    .option('--baud <n>', "probe only at this rate (default: each driver's usual one)", integer)
    .action(async ({ probe, driver, baud }: Flags) => {
      if (probe === undefined) {
        if (driver || baud) throw new LimberError('bad-input', '--driver and --baud go with --probe PORT.');
        return printResult(command, await listPorts(), portsText);
      }
      const found = await probePort(probe, { driver, baud, onTry: (what) => note(`Trying ${what}…`) });
      const advice = 'Check its power; for other rates, give --baud, or --driver to try all that a bus can have.';
      printResult(command, found ?? null, () =>
        found ? describe(found) : `Nothing that Limber knows answers on ${printable(probe)}. ${advice}`,
      );
      if (!found) process.exitCode = 1;
    });
}

function describe({ role, driver, port, baud, description, servos }: FoundDevice): string {
  const rows = servos?.map(({ id, model, baud, problem }) => [id, model ?? 'unknown', baud, problem ?? '']);
  const flags =
    role === 'servos' ? `--driver ${driver} --port ${port} --baud ${baud}` : `--tracker line --tracker-port ${port}`;
  return [
    printable(`On ${port} at ${baud} baud: ${description}.`),
    ...(rows ? [table([['ID', 'model', 'baud', ''], ...rows])] : []),
    printable(`For limber init: ${flags}`),
  ].join('\n');
}
