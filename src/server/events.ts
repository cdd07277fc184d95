import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { EventName, Events } from '../api/events.ts';

const KEPT_EVENTS = 1000;

/** The service's news, as server-sent events. The latest are kept, once for all clients, who each read at their own pace. */
export class EventLog extends EventEmitter<{ kept: []; passing: [text: string, name: EventName] }> {
  /** The number of the latest event. */
  latest = 0;
  /** Tells this process's ids from those of the one before. */
  private readonly epoch = randomBytes(4).toString('hex');
  private readonly ring: string[] = [];

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  get clients(): number {
    return this.listenerCount('passing');
  }

  /** News that a client catches up on. */
  publish<Name extends EventName>(name: Name, data: Events[Name]): void {
    this.latest++;
    this.ring[this.latest % KEPT_EVENTS] = eventText(name, data, this.idOf(this.latest));
    this.emit('kept');
  }

  /** News that is stale by the time anyone could catch up on it. */
  mention<Name extends EventName>(name: Name, data: Events[Name]): void {
    if (this.clients > 0) this.emit('passing', eventText(name, data), name);
  }

  /** Undefined once it is no longer kept. */
  textOf(number: number): string | undefined {
    return number > this.latest - KEPT_EVENTS ? this.ring[number % KEPT_EVENTS] : undefined;
  }

  idOf(number: number): string {
    return `${this.epoch}-${number}`;
  }

  /** Undefined for an id that this process did not give out. */
  numberOf(id: string): number | undefined {
    const [, epoch, digits] = /^(\w+)-(\d+)$/.exec(id) ?? [];
    return epoch === this.epoch && Number(digits) <= this.latest ? Number(digits) : undefined;
  }
}

/** JSON has no bare line breaks, so no text in `data` can end the event. */
export function eventText<Name extends EventName>(name: Name, data: Events[Name], id?: string): string {
  return `${id ? `id: ${id}\n` : ''}event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}
