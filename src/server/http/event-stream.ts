import type { ServerResponse } from 'node:http';
import { type EventName, HEARTBEAT_MS } from '../../api/events.ts';
import type { RigStatus } from '../../api/rig.ts';
import { now } from '../../runs/trial.ts';
import { type EventLog, eventText } from '../events.ts';

/** A client that has read nothing for this many heartbeats is cut off, so that it does not keep its place. */
const MAX_STALLED_BEATS = 30;

export interface StreamOptions {
  /** The last event that the client had. */
  lastId?: string;
  packets?: boolean;
  status(): RigStatus;
}

/** Writes events to one client, and only while its socket has room: what it has yet to read stays in the log. */
export function streamEvents(
  response: ServerResponse,
  log: EventLog,
  { lastId, packets, status }: StreamOptions,
): void {
  let sent = log.latest;
  let stalledBeats = 0;
  /** The rig as it is now is owed after whatever the client catches up on. */
  let owesStatus = true;

  const resync = (): void => {
    sent = log.latest;
    owesStatus = true;
    response.write(eventText('resync', {}, log.idOf(sent)));
  };
  const catchUp = (): void => {
    while (sent < log.latest && !response.writableNeedDrain) {
      const text = log.textOf(++sent);
      if (text) response.write(text);
      else resync();
    }
    if (!owesStatus || sent < log.latest) return;
    owesStatus = false;
    response.write(eventText('rig', status(), log.idOf(sent)));
  };
  const pass = (text: string, name: EventName): void => {
    if (!response.writableNeedDrain && (packets || name !== 'packet')) response.write(text);
  };
  const heartbeat = setInterval(() => {
    stalledBeats = response.writableNeedDrain ? stalledBeats + 1 : 0;
    if (stalledBeats > MAX_STALLED_BEATS) response.destroy();
    else pass(eventText('heartbeat', { at: now() }), 'heartbeat');
  }, HEARTBEAT_MS);

  log.on('kept', catchUp).on('passing', pass);
  response.on('drain', () => {
    stalledBeats = 0;
    catchUp();
  });
  response.on('close', () => {
    clearInterval(heartbeat);
    log.off('kept', catchUp).off('passing', pass);
  });

  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  const known = lastId ? log.numberOf(lastId) : sent;
  if (known === undefined) resync();
  else sent = known;
  catchUp();
}
