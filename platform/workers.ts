import { parentPort, Worker } from 'node:worker_threads';
import { asLimberError, type ErrorCode, LimberError } from '../base/errors.ts';
import { packagePath } from './package.ts';

// biome-ignore lint/suspicious/noExplicitAny: the only parameter type that every function is assignable to
type Methods = Record<string, (...parameters: any[]) => unknown>;
type Request = { id: number; method: string; parameters: unknown[] };
type Reply = { id: number; result?: unknown; error?: { code: ErrorCode; message: string } };

/** A worker thread whose methods are called like async functions. A `LimberError` crosses with its code. */
export class WorkerClient<Api extends Methods> {
  private readonly worker: Worker;
  private readonly pending = new Map<number, { resolve(result: never): void; reject(error: unknown): void }>();
  private nextId = 0;
  private failure?: unknown;

  /** `module` is a source path without its extension. Node 20 cannot start TypeScript, so its built file runs. */
  constructor(module: string) {
    // The host's own flags, such as --input-type, may be ones that a worker refuses.
    this.worker = new Worker(packagePath('dist', `${module}.js`), { execArgv: [] });
    this.worker.on('message', ({ id, result, error }: Reply) => {
      const call = this.pending.get(id);
      this.pending.delete(id);
      if (error) call?.reject(new LimberError(error.code, error.message));
      else call?.resolve(result as never);
    });
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', () => this.fail(new LimberError('internal', `The worker ${module} ended.`)));
  }

  call<Name extends keyof Api & string>(
    method: Name,
    ...parameters: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      const id = this.nextId++;
      this.worker.postMessage({ id, method, parameters } satisfies Request);
      this.pending.set(id, { resolve, reject });
    });
  }

  /** Ends the thread at once; calls under way reject with `reason`. */
  async close(reason: unknown = new LimberError('stopped', 'The work was cancelled.')): Promise<void> {
    this.fail(reason);
    await this.worker.terminate();
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    for (const call of this.pending.values()) call.reject(this.failure);
    this.pending.clear();
  }
}

/** The worker's side: answers a `WorkerClient` with these methods. */
export function serveWorker(methods: Methods): void {
  parentPort?.on('message', async ({ id, method, parameters }: Request) => {
    try {
      parentPort?.postMessage({ id, result: await methods[method](...parameters) } satisfies Reply);
    } catch (error) {
      const { code, message } = asLimberError(error);
      parentPort?.postMessage({ id, error: { code, message } } satisfies Reply);
    }
  });
}
