import * as z from 'zod';
import { storedArchiveSchema } from '../../api/archives.ts';
import { exportQuerySchema, idParamsSchema, waitQuerySchema } from '../../api/http.ts';
import { archiveRequestSchema, jobSchema } from '../../api/jobs.ts';
import { controllerAt, eliteCount } from '../../archive/archive.ts';
import { archiveCsv } from '../../archive/write.ts';
import type { App } from '../http/app.ts';
import { downloadResponses, sendDownload } from '../http/replies.ts';
import type { Service } from '../service.ts';
import type { LoadedArchive } from '../workers/librarian.ts';

const ELITES_PER_PIECE = 500;

export function archiveRoutes(app: App, { archives, station }: Service): void {
  const params = idParamsSchema;
  const tags = ['archives'];

  app.post(
    '/api/archives',
    {
      schema: {
        summary: "Build an archive for the active rig's geometry, as a job",
        querystring: waitQuerySchema,
        body: archiveRequestSchema,
        response: { 200: jobSchema, 202: jobSchema },
      },
    },
    ({ body, query }, reply) => {
      const job = archives.start(station.rig.geometry, body);
      if (query.wait) return archives.ended(job.id);
      return reply.code(202).header('location', `/api/jobs/${job.id}`).send(job);
    },
  );

  app.get(
    '/api/archives',
    { schema: { summary: 'Stored archives', response: { 200: z.object({ items: z.array(storedArchiveSchema) }) } } },
    async () => ({ items: await archives.list() }),
  );

  app.get(
    '/api/archives/:id',
    { schema: { summary: "An archive's size and settings", params, response: { 200: storedArchiveSchema } } },
    async ({ params }) => (await archives.get(params.id)).info,
  );

  app.get(
    '/api/archives/:id/export',
    { schema: { summary: 'Download an archive', params, querystring: exportQuerySchema, response: downloadResponses } },
    async ({ params, query: { format } }, reply) => {
      const loaded = await archives.get(params.id);
      const pieces = format === 'csv' ? archiveCsv(loaded.archive) : archiveJson(loaded);
      return sendDownload(reply, loaded.info.id, format, pieces);
    },
  );

  app.get(
    '/api/jobs',
    {
      schema: { summary: 'The latest archive jobs', tags, response: { 200: z.object({ items: z.array(jobSchema) }) } },
    },
    () => ({ items: archives.jobs() }),
  );

  app.get(
    '/api/jobs/:id',
    { schema: { summary: "A job's progress", tags, params, response: { 200: jobSchema } } },
    ({ params }) => archives.job(params.id),
  );

  app.post(
    '/api/jobs/:id/cancel',
    { schema: { summary: 'End a job', tags, params, response: { 200: jobSchema } } },
    ({ params }) => archives.cancel(params.id),
  );
}

function* archiveJson({ archive, info }: LoadedArchive): Generator<string> {
  const { x, y, performance } = archive;
  let piece = `${JSON.stringify(info).slice(0, -1)},"elites":[`;
  for (let elite = 0; elite < eliteCount(archive); elite++) {
    const row = { x: x[elite], y: y[elite], performance: performance[elite], controller: controllerAt(archive, elite) };
    piece += `${elite === 0 ? '' : ','}${JSON.stringify(row)}`;
    if (elite % ELITES_PER_PIECE > 0) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}]}`;
}
