import { useEffect, useRef, useState } from 'preact/hooks';
import { LimberError } from '../../../base/errors.ts';
import { request } from './http.ts';
import { changes, connectionSignal, isLive } from './link.ts';

const REST_MS = 50;
const RETRY_MS = 500;

interface Resource<Data> {
  /** What the path last answered. */
  data?: Data;
  /** As `data`, or what an earlier path answered while this one has yet to. */
  latest?: Data;
  error?: string;
}

/**
 * Fetches JSON, and again when the path or the version changes or the link is restored. It makes one request at a time
 * and rests as long again, so a dragged slider or a flood of events loads neither the service nor the browser's connections.
 */
export function useResource<Data>(path: string | undefined, version?: unknown, get = request): Resource<Data> {
  const wanted = path && isLive.value ? `${path} ${version} ${changes.everything.value}` : undefined;
  const [answer, setAnswer] = useState<{ path?: string; data?: Data; error?: string }>({});
  const [served, setServed] = useState<{ wanted?: string }>({});
  const busy = useRef(false);

  useEffect(() => {
    if (!path || !wanted || wanted === served.wanted || busy.current) return;
    busy.current = true;
    const began = performance.now();
    const rest = (ms: number, next: typeof served): void =>
      void setTimeout(() => {
        busy.current = false;
        setServed(next);
      }, ms);
    get(path, { signal: connectionSignal() })
      .then(async (response) => setAnswer({ path, data: await response.json() }))
      .catch((error) => {
        if (!(error instanceof LimberError)) throw error;
        setAnswer({ path, error: error.message });
      })
      .then(
        () => rest(Math.min(performance.now() - began + REST_MS, RETRY_MS), { wanted }),
        // What the network lost is asked for again.
        () => rest(RETRY_MS, {}),
      );
  }, [wanted, served]);

  if (!path) return {};
  return answer.path === path ? { ...answer, latest: answer.data } : { latest: answer.data };
}
