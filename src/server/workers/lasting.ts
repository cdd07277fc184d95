import { hasCode, LimberError } from '../../../base/errors.ts';
import { WorkerClient } from '../../../platform/workers.ts';

// biome-ignore lint/suspicious/noExplicitAny: the only parameter type that every function is assignable to
type Methods = Record<string, (...parameters: any[]) => unknown>;

/** A worker for the life of the service: started by its first call, and again after one that broke it. */
export class LastingWorker<Api extends Methods> {
  private client?: WorkerClient<Api>;
  private closed = false;

  constructor(private readonly module: string) {}

  readonly call: WorkerClient<Api>['call'] = (method, ...parameters) => {
    if (this.closed) return Promise.reject(new LimberError('stopped', 'The service is shutting down.'));
    this.client ??= new WorkerClient<Api>(this.module);
    const { client } = this;
    const result = client.call(method, ...parameters);
    result.catch((error) => {
      if (this.client !== client || (error instanceof LimberError && !hasCode(error, 'internal'))) return;
      this.client = undefined;
      return client.close(error);
    });
    return result;
  };

  async close(): Promise<void> {
    this.closed = true;
    await this.client?.close();
  }
}
