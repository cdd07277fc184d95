import { beforeEach, vi } from 'vitest';

/**
 * Runs each test of this file or group on a clock that leaps from one timer to the next. Timeouts then cost no wall
 * time, and a loaded machine cannot change what happens.
 */
export function useVirtualTime() {
  const turnOfEventLoop = setImmediate;
  beforeEach(({ onTestFinished }) => {
    vi.useFakeTimers();
    let running = true;
    const pump = (async () => {
      while (running) {
        await new Promise(turnOfEventLoop);
        vi.advanceTimersToNextTimer();
      }
    })();
    // Registered first, this runs last, so that the test's own clearing up still has a clock.
    onTestFinished(async () => {
      running = false;
      await pump;
      vi.useRealTimers();
    });
  });
}
