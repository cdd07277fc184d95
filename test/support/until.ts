import { vi } from 'vitest';

/** Waits until `check` stops throwing, however loaded the machine is. */
export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });
