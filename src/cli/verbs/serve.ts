import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { hasCode, LimberError, messageOf } from '../../../base/errors.ts';
import { BUILT_IN_RIGS } from '../../../hal/built-in-rigs.ts';
import { loadRigFile } from '../../../hal/rig-file.ts';
import { dataDirectory } from '../../../platform/data-dir.ts';
import { DEFAULT_PORT } from '../../api/http.ts';
import type { Server, ServerOptions } from '../../server/server.ts';
import type { RigChoice } from '../../server/station.ts';
import { integer, repeated } from '../arguments.ts';
import { interruptible } from '../interrupts.ts';
import { globalOptions, note, printable, printResult } from '../output.ts';

interface Flags {
  rig?: string[];
  host: string;
  port?: number;
  token?: string;
  allowHost?: string[];
  archive?: string;
  logLevel?: string;
  trace?: boolean;
  demo?: boolean;
}

export function define(command: Command): void {
  command
    .option('--rig <name|file>', 'a rig to offer; the first is active (default: the built-in ones)', repeated(String))
    .option('--host <address>', 'what to listen on; any but loopback needs a token', '127.0.0.1')
    .option('--port <n>', `0 takes any free port (default: ${DEFAULT_PORT})`, integer)
    .option('--token <text>', 'what clients must send (or LIMBER_TOKEN; made if one is needed)')
    .option('--allow-host <name>', 'a further name by which clients reach the service', repeated(String))
    .option('--archive <file>', "the default archive (default: built for the rig's geometry, and cached)")
    .addOption(
      new Option('--log-level <level>', '(default: info)').choices(['debug', 'info', 'warn', 'error', 'silent']),
    )
    .option('--trace', 'log every packet too')
    .addOption(new Option('--demo', 'lock a servo of a virtual arm, recover, and keep serving').conflicts('rig'))
    .action((flags: Flags) => interruptible((signal) => serve(command, flags, signal)));
}

async function serve(command: Command, flags: Flags, signal: AbortSignal): Promise<void> {
  const { host, port = DEFAULT_PORT, demo } = flags;
  if (port < 0 || port > 65535) throw new LimberError('bad-input', `A port is 0 to 65535, not ${port}.`);
  const dataDir = dataDirectory(globalOptions(command).dataDir);
  const rigs = await readRigs(flags, dataDir);
  const { createLog } = await import('../../server/log.ts');
  const { tokenFor } = await import('../../server/http/token.ts');
  const { token, file: tokenFile } = await tokenFor(host, dataDir, flags.token);
  const log = createLog(flags.trace ? 'trace' : (flags.logLevel ?? (demo ? 'error' : 'info')));
  const server = await start({ dataDir, rigs, log, host, port, token, allowHosts: flags.allowHost }, flags);

  const { url, service } = server;
  const interrupted = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  const stopped = interrupted.then(async () => {
    const wasMoving = service.station.status().state === 'moving';
    const confirmed = await service.stop(messageOf(signal.reason));
    if (wasMoving && !confirmed) note('The device did not confirm the stop. Cut the power if the arm still moves.');
  });
  try {
    const { name, state, fault } = service.station.status();
    printResult(command, { url, rig: name, state, tokenFile }, () =>
      [
        `Limber is serving the rig ${printable(name)} (${state}) at ${url}`,
        ...(fault ? [`${fault.detail}\nOnce that is fixed, POST /api/rig/reset.`] : []),
        ...(tokenFile ? [`Clients need the token that is saved in ${tokenFile}`] : []),
      ].join('\n'),
    );
    if (demo) await showDemo(server, globalOptions(command).json ? note : console.log, signal);
    await stopped;
  } finally {
    await server.close();
  }
}

async function readRigs({ rig, demo, archive }: Flags, dataDir: string): Promise<RigChoice[]> {
  const names = rig ?? new Set([demo ? 'mock-serial' : 'sim', ...Object.keys(BUILT_IN_RIGS)]);
  const files = await Promise.all(Array.from(names, (name) => loadRigFile(name)));
  if (archive === undefined) return files.map((file) => ({ file }));
  const { keepArchive } = await import('../run-options.ts');
  const library = new (await import('../../archive/library.ts')).ArchiveLibrary(dataDir);
  const ids = new Map<string, string>();
  const rigs: RigChoice[] = [];
  for (const file of files) {
    const arm = JSON.stringify(file.geometry);
    if (!ids.has(arm)) ids.set(arm, (await keepArchive(library, archive, file.geometry)).id);
    rigs.push({ file, archive: ids.get(arm) });
  }
  return rigs;
}

/** The demo is anyone's first command, so it makes way for whatever has the usual port. */
async function start(options: ServerOptions, { demo, port }: Flags): Promise<Server> {
  const { startServer } = await import('../../server/server.ts');
  return startServer(options).catch((error) => {
    if (demo && port === undefined && hasCode(error, 'busy')) return startServer({ ...options, port: 0 });
    throw error;
  });
}

async function showDemo({ url, service }: Server, say: (line: string) => void, signal: AbortSignal): Promise<void> {
  const { runDemo } = await import('../demo.ts');
  await runDemo(service, say).catch((error) => {
    if (!(error instanceof LimberError)) throw error;
    if (!signal.aborted) say(`\nThe demo ended early. ${error.message}`);
  });
  if (!signal.aborted) say(`\nStill serving, until Ctrl-C.\n  Dashboard  ${url}\n  REST API   ${url}/docs`);
}
