const SLICE_MS = 25;

/**
 * Calls `expire` after `ms`, and returns the function that cancels it. Time is counted in short slices, so that a
 * pause of the host is not charged to a device whose answer is already waiting to be read.
 */
export function startDeadline(ms: number, expire: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const slice = Math.min(left / 2, SLICE_MS);
    timer = left > 1 ? setTimeout(wait, slice, left - Math.max(slice, 1)) : setTimeout(expire, 1);
  };
  wait(ms);
  return () => clearTimeout(timer);
}
