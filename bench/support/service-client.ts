import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

interface Reports {
  url: string;
  memory: NodeJS.MemoryUsage;
  /** When the command reached the wire, in milliseconds of the machine's monotonic clock. */
  MOVE: number;
  STOP: number;
}

export interface Host {
  /** Throws for an error status. */
  call<Answer>(method: string, path: string, body?: object, headers?: object): Promise<Answer>;
  next<Name extends keyof Reports>(name: Name): Promise<Reports[Name]>;
  /** After a full garbage collection. */
  memory(): Promise<NodeJS.MemoryUsage>;
  close(): Promise<void>;
}

/** Starts service-host.ts on a built-in rig, or as `bare`, with a store of its own and one open connection. */
export async function startHost(kind: string, sample = ''): Promise<Host> {
  const dataDir = mkdtempSync(join(tmpdir(), 'limber-bench-'));
  const child = fork(join(import.meta.dirname, 'service-host.js'), [kind, dataDir, sample], {
    stdio: 'ignore',
    execArgv: ['--expose-gc'],
  });
  child.on('message', (report) => {
    for (const [name, value] of Object.entries(report)) child.emit(name, value);
  });
  const next: Host['next'] = async (name) => (await once(child, name))[0];
  const url = await next('url');
  const agent = new Agent({ keepAlive: true });
  return {
    next,
    async call<Answer>(method: string, path: string, body?: object, more?: object): Promise<Answer> {
      const headers = { ...(body && { 'content-type': 'application/json' }), ...more };
      const [response] = await once(
        request(url + path, { method, agent, headers }).end(JSON.stringify(body)),
        'response',
      );
      const answer = await json(response);
      if (response.statusCode >= 400) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
      return answer as Answer;
    },
    memory() {
      child.send('memory');
      return next('memory');
    },
    async close() {
      agent.destroy();
      child.disconnect();
      await once(child, 'exit');
      rmSync(dataDir, { recursive: true });
    },
  };
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
