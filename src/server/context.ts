import type { Logger } from 'pino';
import { asLimberError } from '../../base/errors.ts';
import type { Store } from '../runs/store.ts';
import type { EventLog } from './events.ts';

/** What every part of the service shares. */
export interface Context {
  dataDir: string;
  store: Store;
  events: EventLog;
  log: Logger;
}

/**
 * Called inside the transaction that commits a request's intent, with the id of what it makes or takes up. From then on
 * the request may have moved the arm, and a retry must not repeat it.
 */
export type OnIntent = (id: string) => void;

/** Settles as `work` does, unless `signal` aborts first. The work goes on either way. */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** For work that no request waits for. An expected error is in the status of whatever it ended. */
export function logIfUnexpected(log: Logger, ids: object, error: unknown): void {
  if (asLimberError(error).code === 'internal') log.error({ ...ids, err: error }, 'unexpected error');
}
