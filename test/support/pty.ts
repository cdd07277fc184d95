import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { scratch } from './cli.ts';
import { until } from './until.ts';

/** Powers a `VirtualDevice` on behind a pseudo-terminal, at `path`, until the test ends. Needs socat. */
export async function behindPty(device) {
  const path = join(scratch(), 'tty');
  const socat = spawn('socat', [`pty,raw,echo=0,link=${path}`, 'stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(socat, 'exit');
  const unplug = async () => {
    device.dispose();
    socat.kill();
    await ended;
  };
  onTestFinished(unplug);
  await until(() => expect(existsSync(path)).toBe(true));
  socat.stdout.on('data', (bytes) => device.receive(bytes));
  device.powerOn((bytes) => socat.stdin.write(bytes));
  return { path, unplug };
}
