import { ERROR_CODES, LimberError } from '../../base/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const ERRORS = ['uncaughtException', 'unhandledRejection'] as const;
/** How long tidying up may take before the process ends anyway. */
const GRACE_MS = 10_000;

/** Runs `work` with a signal that aborts on Ctrl-C, on SIGTERM and on an uncaught error, so that it can end safely. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interrupted = new AbortController();
  const interrupt = (reason: LimberError): void => {
    if (interrupted.signal.aborted) return;
    process.exitCode = ERROR_CODES[reason.code].exit;
    interrupted.abort(reason);
    setTimeout(() => process.exit(), GRACE_MS).unref();
  };
  const onSignal = (name: string): void => interrupt(new LimberError('stopped', `Interrupted by ${name}.`));
  const onError = (cause: unknown): void =>
    interrupt(new LimberError('internal', 'An error was not caught.', { cause }));
  for (const name of SIGNALS) process.on(name, onSignal);
  for (const name of ERRORS) process.on(name, onError);
  try {
    const result = await work(interrupted.signal);
    interrupted.signal.throwIfAborted();
    return result;
  } catch (error) {
    throw interrupted.signal.reason ?? error;
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
    for (const name of ERRORS) process.off(name, onError);
  }
}
