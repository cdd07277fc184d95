import { join } from 'node:path';
import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { loadRigFile } from '../../../hal/rig-file.ts';
import { dataDirectory } from '../../../platform/data-dir.ts';
import { integer } from '../arguments.ts';
import { interruptible } from '../interrupts.ts';
import { globalOptions, note } from '../output.ts';
import { attendBench, BENCH_COMMANDS } from '../setup/bench-console.ts';

interface Flags {
  rig: string;
  dir?: string;
  servosPort?: string;
  trackerPort?: string;
  cameraPort: number;
}

export function define(command: Command): void {
  command
    .option('--rig <name|file>', 'the rig to stand in for', 'mock-serial')
    .option('--dir <dir>', 'where to link the ports `servos` and `tracker` (default: in the data directory)')
    .option('--servos-port <port>', 'serve the servos on this existing port instead')
    .option('--tracker-port <port>', 'and a line tracker on this one')
    .option('--camera-port <n>', "the local TCP port of a camera's stream; 0 picks a free one", integer, 8081)
    .action(async ({ rig: source, dir, ...ports }: Flags) => {
      const { json = false, dataDir } = globalOptions(command);
      if (ports.cameraPort < 0 || ports.cameraPort > 65_535) {
        throw new LimberError('bad-input', `Expected --camera-port from 0 to 65535, found ${ports.cameraPort}.`);
      }
      const file = await loadRigFile(source);
      const { startEmulator } = await import('../../../hal/virtual/emulator.ts');
      const { rigYaml } = await import('../../setup/rig-yaml.ts');

      await interruptible(async (signal) => {
        let end: (reason: unknown) => void = () => {};
        const ended = new Promise((resolve) => {
          end = resolve;
        });
        signal.addEventListener('abort', () => end(signal.reason));
        const folder = dir ?? join(dataDirectory(dataDir), 'emulator');
        const { places, rig, hands, close } = await startEmulator(file, { ...ports, folder, onLost: end });
        console.log(json ? JSON.stringify({ ...places, rig }) : `# A rig file for these devices\n${rigYaml(rig)}`);
        note(`Servos:  ${places.servos}\nTracker: ${places.tracker}`);
        note(`You are at the bench. Type ${BENCH_COMMANDS}; Ctrl-C ends.`);
        const leave = attendBench(hands, json);
        const reason = await ended;
        leave();
        await close();
        throw reason;
      });
    });
}
