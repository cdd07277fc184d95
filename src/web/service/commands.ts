import { signal } from '@preact/signals';
import { LimberError } from '../../../base/errors.ts';
import { request } from './http.ts';
import { connectionSignal } from './link.ts';

const STOP_PATIENCE_MS = 1500;
const STOP_UNANSWERED = 'The service has not answered the stop. Cut the power if the arm still moves.';

/** Why the operator's last request failed. */
export const failure = signal<string>();
/** Why the last stop cannot be relied on. */
export const stopFailure = signal<string>();

async function reporting<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  failure.value = undefined;
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof LimberError)) failure.value = 'The service did not answer. The request is not repeated.';
    // A stop has a banner of its own.
    else if (error.code !== 'stopped') failure.value = error.message;
  }
}

/** Asks the service to do something, once. Resolves undefined if it did not, and `failure` then says why. */
export function command<Result = object>(method: string, path: string, body?: object): Promise<Result | undefined> {
  // A browser repeats a request by itself when a kept-alive connection turns out dead; the key makes that harmless.
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const headers = { 'content-type': 'application/json', ...(method === 'POST' && { 'idempotency-key': key }) };
  const init = { method, headers, body: JSON.stringify(body), signal: connectionSignal() };
  return reporting(async () => (await request(path, init)).json());
}

/** The emergency stop. It is sent whatever the page believes about the link, and is never given up. */
export async function stop(): Promise<void> {
  const stopping = request('rig/stop', { method: 'POST', priority: 'high', keepalive: true });
  const patience = setTimeout(() => {
    stopFailure.value = STOP_UNANSWERED;
  }, STOP_PATIENCE_MS);
  stopFailure.value = await stopping.then(
    () => undefined,
    (error) => {
      if (!(error instanceof LimberError)) return STOP_UNANSWERED;
      return error.code === 'stop-unconfirmed' ? error.message : `The stop was not carried out. ${error.message}`;
    },
  );
  clearTimeout(patience);
}

/** Saves a file under the name that the service gives it. A plain link could send no token. */
export function download(path: string): Promise<void> {
  return reporting(async () => {
    const response = await request(path);
    const anchor = document.createElement('a');
    anchor.download = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? '';
    anchor.href = URL.createObjectURL(await response.blob());
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  });
}
