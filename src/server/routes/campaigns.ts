import type { FastifyReply } from 'fastify';
import { campaignOptionsSchema, campaignResultSchema, campaignSummarySchema } from '../../api/campaigns.ts';
import { exportQuerySchema, idParamsSchema, pageQuerySchema, pageSchema, waitQuerySchema } from '../../api/http.ts';
import type { App } from '../http/app.ts';
import { created, downloadResponses, sendDownload } from '../http/replies.ts';
import type { Service } from '../service.ts';

/** Room for some 5,000 targets. */
const MAX_BODY_BYTES = 256 * 1024;

export function campaignRoutes(app: App, { campaigns, clerk, store, dataDir }: Service): void {
  const params = idParamsSchema;
  const querystring = waitQuerySchema;
  const response = { 200: campaignResultSchema };
  const result = async (id: string, reply: FastifyReply, wait = false): Promise<FastifyReply> => {
    if (wait) await campaigns.ended(id);
    const text = await clerk.call('campaignResult', dataDir, store.campaigns.get(id));
    return reply.type('application/json').send(text);
  };

  app.post(
    '/api/campaigns',
    {
      schema: {
        summary: 'Start a campaign on the active rig',
        querystring,
        body: campaignOptionsSchema,
        response: { 201: campaignResultSchema },
      },
      bodyLimit: MAX_BODY_BYTES,
      config: { recall: (id, reply) => result(id, created(reply, 'campaigns', id)) },
    },
    async ({ body, query, onIntent }, reply) => {
      const id = await campaigns.start(body, onIntent);
      return result(id, created(reply, 'campaigns', id), query.wait);
    },
  );

  app.get(
    '/api/campaigns',
    {
      schema: {
        summary: 'Stored campaigns',
        querystring: pageQuerySchema,
        response: { 200: pageSchema(campaignSummarySchema) },
      },
    },
    ({ query }) => store.campaigns.list(query),
  );

  app.get(
    '/api/campaigns/:id',
    { schema: { summary: 'A campaign with its statistics so far', params, querystring, response } },
    ({ params, query }, reply) => result(params.id, reply, query.wait),
  );

  app.get(
    '/api/campaigns/:id/export',
    {
      schema: {
        summary: 'Download a campaign, with one row for each run',
        params,
        querystring: exportQuerySchema,
        response: downloadResponses,
      },
    },
    async ({ params: { id }, query: { format } }, reply) =>
      sendDownload(reply, id, format, [await clerk.call('campaignFile', dataDir, store.campaigns.get(id), format)]),
  );

  app.post(
    '/api/campaigns/:id/resume',
    {
      schema: { summary: 'Make the runs that a campaign still lacks', params, querystring, response },
      config: { recall: result },
    },
    async ({ params, query, onIntent }, reply) => {
      await campaigns.resume(params.id, onIntent);
      return result(params.id, reply, query.wait);
    },
  );

  app.post(
    '/api/campaigns/:id/cancel',
    { schema: { summary: 'End a campaign, cutting a move short; it can be resumed', params, response } },
    async ({ params }, reply) => {
      await campaigns.cancel(params.id);
      return result(params.id, reply);
    },
  );
}
