import type { ErrorCode } from '../../../base/errors.ts';

/** One thing that `doctor` looked at. */
export interface Finding {
  /** Such as `tracker rate` or `joint 3`. */
  check: string;
  /** `todo` is a step of bring-up that is still to come; a `warning` lets runs go on, and a `problem` spoils them. */
  status: 'ok' | 'todo' | 'warning' | 'problem';
  expected: string;
  found: string;
  /** What to do, unless all is well or `found` says it. */
  remedy?: string;
  /** For a problem that would end a run with an error, that error's code. */
  code?: ErrorCode;
}

/** The finding as it is unless `holds`; then it is `ok`, and needs no remedy. */
export function unless(holds: boolean, finding: Finding): Finding {
  const { check, expected, found } = finding;
  return holds ? { check, status: 'ok', expected, found } : finding;
}
