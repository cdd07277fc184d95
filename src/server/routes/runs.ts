import * as z from 'zod';
import { exportQuerySchema, idParamsSchema, pageQuerySchema, pageSchema, waitQuerySchema } from '../../api/http.ts';
import { resumeRequestSchema, runRequestSchema, type Step, stepRequestSchema, stepSchema } from '../../api/requests.ts';
import { type Run, runSchema, runSummarySchema, type Trial } from '../../api/runs.ts';
import type { App } from '../http/app.ts';
import { created, downloadResponses, sendDownload } from '../http/replies.ts';
import type { Service } from '../service.ts';

export function runRoutes(app: App, { runs, clerk, store }: Service): void {
  const params = idParamsSchema;
  const response = { 200: runSchema };
  const stored = (id: string): Run => store.runs.get(id);
  const storedStep = (id: string): Step => {
    const trial = store.runs.getTrial(id) as Trial & { run: string };
    return { ...trial, runStatus: stored(trial.run).status };
  };

  app.post(
    '/api/runs',
    {
      schema: {
        summary: 'Start a run',
        querystring: waitQuerySchema,
        body: runRequestSchema,
        response: { 201: runSchema },
      },
      config: { recall: (id, reply) => created(reply, 'runs', id).send(stored(id)) },
    },
    async ({ body, query, onIntent }, reply) => {
      const run = await runs.start(body, onIntent);
      const answer = query.wait ? await runs.idle(run.id) : run;
      return created(reply, 'runs', run.id).send(answer);
    },
  );

  app.get(
    '/api/runs',
    {
      schema: {
        summary: 'Stored runs',
        querystring: pageQuerySchema.extend({
          campaign: z.string().optional().describe("Only this campaign's runs; `none` for those of no campaign"),
        }),
        response: { 200: pageSchema(runSummarySchema) },
      },
    },
    ({ query }) => store.runs.list(query),
  );

  app.get(
    '/api/runs/:id',
    { schema: { summary: 'A run with its trials', params, querystring: waitQuerySchema, response } },
    ({ params, query }) => (query.wait ? runs.idle(params.id) : stored(params.id)),
  );

  app.get(
    '/api/runs/:id/export',
    { schema: { summary: 'Download a run', params, querystring: exportQuerySchema, response: downloadResponses } },
    async ({ params: { id }, query: { format } }, reply) =>
      sendDownload(reply, id, format, [await clerk.call('runFile', stored(id), format)]),
  );

  app.post(
    '/api/runs/:id/trials',
    {
      schema: {
        summary: 'Make the next trial of a stepped run, or of a paused automatic one',
        params,
        body: stepRequestSchema,
        response: { 201: stepSchema },
      },
      config: { recall: (id, reply) => created(reply, 'trials', id).send(storedStep(id)) },
    },
    async ({ params, body, onIntent }, reply) => {
      const step = await runs.step(params.id, body.controller, onIntent);
      return created(reply, 'trials', step.id).send(step);
    },
  );

  app.post(
    '/api/runs/:id/pause',
    { schema: { summary: 'Pause after the trial under way; the run keeps the arm', params, response } },
    ({ params }) => runs.pause(params.id),
  );

  app.post(
    '/api/runs/:id/resume',
    {
      schema: {
        summary: 'Carry on a paused, interrupted or faulted run',
        params,
        querystring: waitQuerySchema,
        body: resumeRequestSchema,
        response,
      },
      config: { recall: (id, reply) => reply.send(stored(id)) },
    },
    async ({ params, query, body, onIntent }) => {
      const run = await runs.resume(params.id, body.damage?.toString(), onIntent);
      return query.wait ? runs.idle(run.id) : run;
    },
  );

  app.post(
    '/api/runs/:id/cancel',
    { schema: { summary: 'End a run for good, cutting a move short', params, response } },
    ({ params }) => runs.cancel(params.id),
  );
}
