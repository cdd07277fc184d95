import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { ERROR_CODES, type ErrorCode, LimberError } from '../../../base/errors.ts';
import type { Problem } from '../../api/http.ts';

export const PROBLEM_TYPE = 'application/problem+json';
/** Messages quote what was sent, which may be as long as a body. */
const MAX_DETAIL = 2000;

export function problemOf(code: ErrorCode, detail: string): Problem {
  const status = ERROR_CODES[code].http;
  return { type: 'about:blank', title: STATUS_CODES[status] ?? '', status, code, detail: detail.slice(0, MAX_DETAIL) };
}

/** Answers any failure, Limber's or Fastify's, as a problem. */
export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const problem = describe(error, request);
  const { status, code, detail } = problem;
  const call = { method: request.method, route: request.routeOptions.url };
  if (code === 'internal') request.log.error({ ...call, err: error }, 'request failed');
  else request.log[status === 503 ? 'error' : 'debug']({ ...call, code, detail }, 'request refused');
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  return reply.code(status).type(PROBLEM_TYPE).removeHeader('content-disposition').send(JSON.stringify(problem));
}

/** Answers what is not HTTP at all, or whose headers are too long or too slow. */
export function refuseConnection(error: Error & { code?: string }, socket: Socket): void {
  const code = error.code === 'HPE_HEADER_OVERFLOW' ? 'too-large' : 'bad-input';
  const body = JSON.stringify(problemOf(code, `The request could not be read: ${error.message}`));
  const head = `HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: ${PROBLEM_TYPE}`;
  if (socket.writable) socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  socket.destroy();
}

function describe(error: unknown, request: FastifyRequest): Problem {
  if (error instanceof LimberError && error.code !== 'internal') return problemOf(error.code, error.message);
  const { code, statusCode = 500, message } = error as FastifyError;
  if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return problemOf('too-large', `The body is over this call's limit of ${request.routeOptions.bodyLimit} bytes.`);
  }
  if (statusCode < 500 && !(error instanceof LimberError)) {
    return problemOf(statusCode === 404 ? 'not-found' : 'bad-input', message);
  }
  return problemOf('internal', `Limber failed unexpectedly. Its log has the cause, under ${request.id}.`);
}
