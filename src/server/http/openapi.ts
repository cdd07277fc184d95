import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifySchema } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import * as z from 'zod';
import { VERSION } from '../../../platform/package.ts';
import { problemSchema } from '../../api/http.ts';
import type { App } from './app.ts';
import { MAX_KEY_LENGTH } from './idempotency.ts';
import { PROBLEM_TYPE } from './problems.ts';

const problem = { description: 'A problem', content: { [PROBLEM_TYPE]: { schema: problemSchema } } };
const keyHeaderSchema = z.object({
  'Idempotency-Key': z.string().min(1).max(MAX_KEY_LENGTH).optional().describe('A retry with the same key acts once'),
});

/** Describes the routes under /api that are added after this, at /api/openapi.json and on the page /docs. */
export async function describeApi(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Limber',
        version: VERSION,
        description: 'Positions are in metres, with the base at the origin. Joints count from 0 at the base.',
      },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{}, { token: [] }],
    },
    transform: (document) => {
      const { schema = {}, url, route } = document;
      const described: FastifySchema = {
        ...(route.method === 'POST' && !route.config?.harmless && { headers: keyHeaderSchema }),
        tags: [url.split('/')[2]],
        hide: !url.startsWith('/api/'),
        ...schema,
        response: { ...(schema.response as object), default: problem },
      };
      return jsonSchemaTransform({ ...document, schema: described });
    },
  });
  // Writing the document takes a tenth of a second, and as YAML longer: too long to do while the arm may be moving.
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'Limber API' },
    uiHooks: {
      onRequest: ({ routeOptions }, reply, done) => (routeOptions.url === '/docs/yaml' ? reply.callNotFound() : done()),
    },
  });
  app.addHook('onReady', async () => void app.swagger());
  app.get('/api/openapi.json', { schema: { hide: true } }, () => app.swagger());
}
