import * as z from 'zod';
import { LimberError } from '../../../base/errors.ts';
import { flagSchema } from '../../api/http.ts';
import type { App } from '../http/app.ts';
import { streamEvents } from '../http/event-stream.ts';
import type { Service } from '../service.ts';

export const MAX_EVENT_CLIENTS = 32;

export function eventRoutes(app: App, { events, station }: Service): void {
  app.get(
    '/api/events',
    {
      schema: {
        summary: 'Live server-sent events; send Last-Event-ID to catch up',
        querystring: z.strictObject({ packets: flagSchema.describe('`true` adds the packet trace') }),
        response: { 200: { description: 'The events', content: { 'text/event-stream': { schema: z.string() } } } },
      },
      exposeHeadRoute: false,
    },
    ({ query, headers }, reply) => {
      if (events.clients >= MAX_EVENT_CLIENTS) {
        throw new LimberError('busy', `The service has ${MAX_EVENT_CLIENTS} event clients, which is its limit.`);
      }
      const lastId = headers['last-event-id'] as string | undefined;
      reply.hijack();
      if (!reply.raw.destroyed) streamEvents(reply.raw, events, { ...query, lastId, status: () => station.status() });
    },
  );
}
