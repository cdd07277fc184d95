const badInput = { exit: 2, http: 400 } as const;
const conflict = { exit: 2, http: 409 } as const;
const hardware = { exit: 3, http: 503 } as const;

/** Every error code, with the exit status and the HTTP status that it leads to. Codes are stable. */
export const ERROR_CODES = {
  'bad-input': badInput,
  'bad-file': badInput,
  'too-large': badInput,
  unauthorized: { exit: 2, http: 401 },
  forbidden: { exit: 2, http: 403 },
  'not-found': { exit: 2, http: 404 },
  'wrong-state': conflict,
  busy: conflict,
  'not-calibrated': conflict,
  stopped: { exit: 130, http: 409 },
  refused: { exit: 1, http: 422 },
  'poor-fit': { exit: 1, http: 422 },
  'port-unavailable': hardware,
  'device-timeout': hardware,
  'device-lost': hardware,
  'device-rebooted': hardware,
  'device-error': hardware,
  'servo-error': hardware,
  'tracker-error': hardware,
  'stop-unconfirmed': hardware,
  'store-failed': hardware,
  internal: { exit: 70, http: 500 },
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** An error that Limber expects. Its message says what was expected, what was found and what to do. */
export class LimberError extends Error {
  override readonly name = 'LimberError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is LimberError {
  return error instanceof LimberError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Keeps a `LimberError` as it is, and files anything else under `code`. */
export function asLimberError(error: unknown, code: ErrorCode = 'internal'): LimberError {
  return error instanceof LimberError ? error : new LimberError(code, messageOf(error), { cause: error });
}
