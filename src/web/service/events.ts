import { createParser } from 'eventsource-parser';
import { type EventName, type Events, HEARTBEAT_MS } from '../../api/events.ts';
import { request } from './http.ts';

export type Listeners = { [Name in EventName]?: (data: Events[Name]) => void };

/** A pulled cable closes no socket, so a link is judged by its heartbeats. */
const SILENCE_MS = 3 * HEARTBEAT_MS;

/** Hands out the service's events until the stream ends, falls silent or is aborted. `EventSource` could send no token. */
export async function listen(path: string, listeners: Listeners, signal: AbortSignal): Promise<void> {
  const ended = new AbortController();
  const watch = (): number => setTimeout(() => ended.abort(), SILENCE_MS);
  let watchdog = watch();
  const parser = createParser({ onEvent: ({ event, data }) => listeners[event as EventName]?.(JSON.parse(data)) });
  try {
    const { body } = await request(path, { signal: AbortSignal.any([signal, ended.signal]) });
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(
      new WritableStream({
        write(text) {
          clearTimeout(watchdog);
          watchdog = watch();
          parser.feed(text);
        },
      }),
    );
  } finally {
    clearTimeout(watchdog);
    ended.abort();
  }
}
