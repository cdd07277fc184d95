import * as z from 'zod';
import { LimberError } from '../../../base/errors.ts';
import { PushTracker } from '../../../hal/trackers/push/push-tracker.ts';
import { pushedPositionSchema } from '../../../hal/trackers/push/settings.ts';
import type { Tracker } from '../../../hal/trackers/tracker.ts';
import type { App } from '../http/app.ts';

export function trackerRoutes(app: App, activeTracker: () => Tracker): void {
  app.post(
    '/api/tracker/positions',
    {
      schema: {
        summary: 'Report where the marker is, to a rig with the `push` tracker',
        body: pushedPositionSchema,
        response: { 204: z.null().describe('Taken') },
      },
      config: { harmless: true },
    },
    ({ body }, reply) => {
      const tracker = activeTracker();
      if (!(tracker instanceof PushTracker)) {
        throw new LimberError('wrong-state', "The active rig's tracker is not `push`, so it takes no positions.");
      }
      tracker.push(body);
      return reply.code(204).send();
    },
  );
}
