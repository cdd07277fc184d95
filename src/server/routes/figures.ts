import type { FastifyReply } from 'fastify';
import * as z from 'zod';
import { hasCode, LimberError } from '../../../base/errors.ts';
import type { Point } from '../../../base/plane.ts';
import { idParamsSchema } from '../../api/http.ts';
import { archiveViewSchema, FIGURE_FORMATS, mapSchema } from '../../api/maps.ts';
import type { Run } from '../../api/runs.ts';
import type { RunSource } from '../../figures/run-maps.ts';
import type { Illustrator } from '../../figures/worker.tsx';
import type { App } from '../http/app.ts';
import type { Service } from '../service.ts';
import { LastingWorker } from '../workers/lasting.ts';

const MAX_WAITING = 32;
const TYPES = { svg: 'image/svg+xml', png: 'image/png', html: 'text/html; charset=utf-8' };

const params = idParamsSchema;
const format = z.enum(FIGURE_FORMATS).default('svg');
const after = z.coerce.number().int().min(0).optional().describe('How many trials have been made; by default all');
const coordinate = z.coerce.number().optional().describe('Of the target, in metres');
const { damage, tolerance } = archiveViewSchema.shape;
const viewQuery = {
  x: coordinate,
  y: coordinate,
  damage,
  tolerance: z.coerce.number().pipe(tolerance.unwrap()).optional(),
};

const fileOf = (...types: string[]): object => ({
  200: { description: 'The file', content: Object.fromEntries(types.map((type) => [type, { schema: z.string() }])) },
});
const [figureFile, reportFile] = [fileOf(TYPES.svg, TYPES.png), fileOf('text/html')];

export function figureRoutes(app: App, { archives, clerk, dataDir, store }: Service): void {
  const worker = new LastingWorker<Illustrator>('src/figures/worker');
  app.addHook('onClose', () => worker.close());
  let waiting = 0;
  const draw: typeof worker.call = (method, ...parameters) => {
    if (waiting >= MAX_WAITING) throw new LimberError('busy', `${MAX_WAITING} figures are waiting to be drawn.`);
    waiting++;
    return worker.call(method, ...parameters).finally(() => waiting--);
  };

  /** A run whose archive is gone, or that had none, is drawn over no map. */
  const sourceOf = async (id: string): Promise<RunSource> => {
    const run = store.runs.get(id);
    const loaded = await archives.get(run.archive).catch((error) => {
      if (!hasCode(error, 'not-found')) throw error;
    });
    return { run, archive: loaded?.archive, history: store.runs.historyOf(run) };
  };
  const campaignJson = (id: string): Promise<string> => clerk.call('campaignResult', dataDir, store.campaigns.get(id));
  const route = <Query extends z.ZodRawShape>(summary: string, query: Query, response: object) => ({
    schema: { summary, tags: ['figures'], params, querystring: z.strictObject(query), response },
  });

  app.get(
    '/api/archives/:id/map',
    route('The performance map, or the prior for a target', { x: coordinate, y: coordinate }, { 200: mapSchema }),
    async ({ params, query }) => draw('archiveMap', (await archives.get(params.id)).archive, targetOf(query)),
  );
  app.get(
    '/api/archives/:id/figure',
    route('The performance; with a target, the prior; with a damage, the truth', { ...viewQuery, format }, figureFile),
    async ({ params: { id }, query: { x, y, format, ...rest } }, reply) => {
      const view = archiveViewSchema.parse({ ...rest, target: targetOf({ x, y }) });
      return sendFile(reply, id, format, await draw('archiveFigure', (await archives.get(id)).archive, view, format));
    },
  );

  app.get(
    '/api/runs/:id/map',
    route("The strategy's map after a trial, and its next choice", { after }, { 200: mapSchema }),
    async ({ params, query }) => {
      const source = await sourceOf(params.id);
      return draw('runMap', source, stepOf(source.run, query.after));
    },
  );
  app.get(
    '/api/runs/:id/figures/trial',
    route("A trial, over the strategy's map", { after, format }, figureFile),
    async ({ params: { id }, query: { after, format } }, reply) => {
      const source = await sourceOf(id);
      const step = stepOf(source.run, after);
      return sendFile(reply, `${id}-trial-${step}`, format, await draw('trialFigure', source, step, format));
    },
  );
  app.get(
    '/api/runs/:id/figures/distance',
    route('Distance against trial', { format }, figureFile),
    async ({ params: { id }, query: { format } }, reply) =>
      sendFile(reply, `${id}-distance`, format, await draw('distanceFigure', store.runs.get(id), format)),
  );
  app.get('/api/runs/:id/report', route("A run's report", {}, reportFile), async ({ params: { id } }, reply) =>
    sendFile(reply, id, 'html', await draw('runReport', await sourceOf(id))),
  );

  app.get(
    '/api/campaigns/:id/figure',
    route('Trials by damage and strategy', { format }, figureFile),
    async ({ params: { id }, query: { format } }, reply) =>
      sendFile(reply, id, format, await draw('campaignFigure', await campaignJson(id), format)),
  );
  app.get(
    '/api/campaigns/:id/report',
    route("A campaign's report", {}, reportFile),
    async ({ params: { id } }, reply) =>
      sendFile(reply, id, 'html', await draw('campaignReport', await campaignJson(id))),
  );
}

function targetOf({ x, y }: Partial<Point>): Point | undefined {
  if (x !== undefined && y !== undefined) return { x, y };
  if (x !== y) throw new LimberError('bad-input', 'A target needs both x and y.');
}

function stepOf({ id, trials }: Run, after = trials.length): number {
  if (after <= trials.length) return after;
  throw new LimberError('not-found', `${id} has no trial ${after}; it has ${trials.length}.`);
}

/** As a download, so that nothing that holds a user's text becomes a page of the origin that can move the arm. */
function sendFile(
  reply: FastifyReply,
  name: string,
  type: keyof typeof TYPES,
  content: string | Uint8Array,
): FastifyReply {
  return reply.type(TYPES[type]).header('content-disposition', `attachment; filename="${name}.${type}"`).send(content);
}
