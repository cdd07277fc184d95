import * as z from 'zod';
import { idParamsSchema, pageQuerySchema, pageSchema } from '../../api/http.ts';
import { trialRequestSchema } from '../../api/requests.ts';
import { manualTrialSchema, trialSchema } from '../../api/runs.ts';
import type { App } from '../http/app.ts';
import { created } from '../http/replies.ts';
import type { Service } from '../service.ts';

export function trialRoutes(app: App, { trials, store }: Service): void {
  app.post(
    '/api/trials',
    {
      schema: { summary: 'Make one trial', body: trialRequestSchema, response: { 201: manualTrialSchema } },
      config: { recall: (id, reply) => created(reply, 'trials', id).send(store.runs.getTrial(id)) },
    },
    async ({ body, onIntent }, reply) => {
      const trial = await trials.perform(body, onIntent);
      return created(reply, 'trials', trial.id).send(trial);
    },
  );

  app.get(
    '/api/trials',
    {
      schema: {
        summary: 'Trials that belong to no run',
        querystring: pageQuerySchema,
        response: { 200: pageSchema(manualTrialSchema) },
      },
    },
    ({ query }) => store.runs.listManualTrials(query),
  );

  app.get(
    '/api/trials/:id',
    {
      schema: {
        summary: 'A stored trial',
        params: idParamsSchema,
        response: { 200: z.union([manualTrialSchema, trialSchema.extend({ run: z.string() })]) },
      },
    },
    ({ params }) => store.runs.getTrial(params.id),
  );
}
