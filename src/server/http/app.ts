import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyRequest,
  type FastifyTypeProvider,
  LogController,
} from 'fastify';
import type * as z from 'zod';
import { LimberError, messageOf } from '../../../base/errors.ts';
import { validate } from '../../../base/validate.ts';
import { type Access, accessCheck } from './access.ts';
import { refuseConnection, sendProblem } from './problems.ts';

const MAX_BODY_BYTES = 16 * 1024;
const REQUEST_TIMEOUT_MS = 30_000;
const PARTS: Record<string, string> = { body: 'body', querystring: 'query', params: 'path', headers: 'header' };

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The call never sets the arm moving. It is obeyed every time: whatever its key, after a stop, on a full disk. */
    harmless?: boolean;
  }
}

/** Requests are typed by their schemas. Responses are only described by theirs, and the tests hold them to it. */
interface ZodRequests extends FastifyTypeProvider {
  validator: this['schema'] extends z.ZodType ? z.output<this['schema']> : unknown;
  serializer: unknown;
}

export type App = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, ZodRequests>;

/** A server with no routes yet: access checks, JSON in, zod, and problems out. */
export function createApp(access: Access, log?: FastifyBaseLogger): App {
  const checkAccess = accessCheck(access);
  const app: App = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
    return503OnClosing: false,
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseConnection,
  }).withTypeProvider<ZodRequests>();

  app.addHook('onRequest', (request, reply, done) => {
    // No other page may frame the dashboard and trick a click out of the operator.
    reply.header('x-frame-options', 'SAMEORIGIN').header('x-content-type-options', 'nosniff');
    checkAccess(request);
    done();
  });

  app.addHook('onResponse', ({ log, method, routeOptions }, { statusCode, elapsedTime }, done) => {
    // The route, not the URL, in which a client may have put its token.
    log.debug({ method, route: routeOptions.url, status: statusCode, ms: Math.round(elapsedTime) }, 'request');
    done();
  });

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, parseBody);
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart = '' }) => (data) => {
    try {
      return { value: validate(schema, data ?? {}, PARTS[httpPart]) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  app.setSerializerCompiler(() => JSON.stringify);
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler(({ method, url }) => {
    throw new LimberError('not-found', `There is no ${method} ${url.split('?')[0]}. The calls are listed at /docs.`);
  });
  return app;
}

/** Starts listening, and gives the URL to open on this machine. */
export async function listen(app: App, host: string, port: number): Promise<string> {
  await app.ready();
  try {
    await app.listen({ host, port });
  } catch (cause) {
    const taken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = taken ? 'another program has that port. Choose another with --port' : messageOf(cause);
    throw new LimberError(taken ? 'busy' : 'bad-input', `Cannot listen on ${host}:${port}: ${reason}.`, { cause });
  }
  const bound = app.server.address() as AddressInfo;
  const address = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? bound.address;
  return `http://${bound.family === 'IPv6' ? `[${address}]` : address}:${bound.port}`;
}

/** An empty body is no body, whatever type a client gives it. */
async function parseBody({ headers }: FastifyRequest, body: string): Promise<unknown> {
  // Trimming also removes the byte order mark of a file that was saved on Windows.
  const text = body.trim();
  const type = headers['content-type'] ?? 'none';
  if (text === '') return undefined;
  if (!/^application\/json\s*(;|$)/i.test(type)) {
    const remedy = "With curl, add -H 'Content-Type: application/json'.";
    throw new LimberError('bad-input', `Expected the content type application/json, found ${type}. ${remedy}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new LimberError('bad-input', `The body is not JSON: ${messageOf(error)}`);
  }
}
