import { createHash } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LimberError, messageOf } from '../../../base/errors.ts';
import type { Database } from '../../runs/store/database.ts';
import type { OnIntent } from '../context.ts';
import type { App } from './app.ts';
import { PROBLEM_TYPE } from './problems.ts';

export const MAX_KEY_LENGTH = 255;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

declare module 'fastify' {
  interface FastifyContextConfig {
    /**
     * For a route that calls `request.onIntent` before it moves the arm. Given the id that was passed to that, it
     * answers a retry from the store, so that no answer need be kept and a kill loses none.
     */
    recall?(id: string, reply: FastifyReply): unknown;
  }
  interface FastifyRequest {
    onIntent?: OnIntent;
  }
}

/** Without a `status`, `response` holds the id that was given to `onIntent`. */
interface Row {
  fingerprint: string;
  status: number | null;
  response: string;
}

interface Attempt {
  key: string;
  fingerprint: string;
  /** Whether the arm may have moved for it. */
  intended: boolean;
  answered: Promise<void>;
  markAnswered(): void;
}

/**
 * Makes a POST with an `Idempotency-Key` act once. The key is committed together with the request's intent, and a retry
 * gets what came of that. A request that failed before it had an intent uses up no key, and may be tried again.
 */
export function honourIdempotencyKeys(app: App, database: Database): void {
  const inFlight = new Map<string, Attempt>();
  const attempts = new WeakMap<FastifyRequest, Attempt>();
  app.decorateRequest('onIntent');

  const claim = ({ key, fingerprint }: Attempt, id: string): void =>
    database.transaction(() => {
      database.run('DELETE FROM requests WHERE at < ?', Date.now() - KEPT_MS);
      const sql = 'INSERT OR IGNORE INTO requests VALUES (?, ?, NULL, ?, ?)';
      if (database.run(sql, key, fingerprint, id, Date.now()) === 0) {
        throw new LimberError('busy', 'Another service on this store has taken this Idempotency-Key.');
      }
    });

  /** Resolves true for a request that is new. Any other has been answered. */
  const admit = async (key: string, request: FastifyRequest, reply: FastifyReply): Promise<boolean> => {
    const fingerprint = fingerprintOf(request);
    for (let first = inFlight.get(key); first; first = inFlight.get(key)) {
      requireSame(first, fingerprint);
      await first.answered;
    }
    const row = database.get<Row>('SELECT fingerprint, status, response FROM requests WHERE key = ?', key);
    if (row) {
      requireSame(row, fingerprint);
      await replay(row, request, reply);
      return false;
    }

    const attempt = { key, fingerprint, intended: false } as Attempt;
    attempt.answered = new Promise((resolve) => {
      attempt.markAnswered = resolve;
    });
    if (!request.routeOptions.config.recall) claim(attempt, '');
    inFlight.set(key, attempt);
    attempts.set(request, attempt);
    request.onIntent = (id) => {
      claim(attempt, id);
      attempt.intended = true;
    };
    return true;
  };

  app.addHook('preHandler', (request, reply, done) => {
    const key = keyOf(request);
    if (key === undefined) return done();
    admit(key, request, reply).then((isNew) => isNew && done(), done);
  });

  app.addHook('onSend', (request, { statusCode }, payload, done) => {
    const attempt = attempts.get(request);
    if (!attempt) return done();
    const { key, intended } = attempt;
    const { recall } = request.routeOptions.config;
    const failed = statusCode >= 400;
    const keepsAnswer = recall ? failed && intended : !failed;
    attempts.delete(request);
    try {
      const sql = 'UPDATE requests SET status = ?, response = ? WHERE key = ?';
      if (keepsAnswer) database.run(sql, statusCode, String(payload ?? ''), key);
      else if (!recall) database.run('DELETE FROM requests WHERE key = ?', key);
    } catch (error) {
      // The key itself is committed, so a retry still moves nothing.
      request.log.error({ reason: messageOf(error) }, 'answer not kept');
    }
    inFlight.delete(key);
    attempt.markAnswered();
    done();
  });
}

function keyOf({ method, headers, is404, routeOptions }: FastifyRequest): string | undefined {
  const key = headers['idempotency-key'] as string | undefined;
  if (method !== 'POST' || key === undefined || is404 || routeOptions.config.harmless) return undefined;
  if (key.length > 0 && key.length <= MAX_KEY_LENGTH) return key;
  throw new LimberError('bad-input', `An Idempotency-Key has 1 to ${MAX_KEY_LENGTH} characters, not ${key.length}.`);
}

/** The body is as its schema gave it back, so spacing and the order of keys make no difference. */
function fingerprintOf({ url, body, routeOptions }: FastifyRequest): string {
  const meant = JSON.stringify([url, routeOptions.schema?.body && body]);
  return createHash('sha256').update(meant).digest('base64');
}

function requireSame(first: { fingerprint: string }, fingerprint: string): void {
  if (first.fingerprint === fingerprint) return;
  throw new LimberError(
    'bad-input',
    'This Idempotency-Key was used for another request. Give each request its own key.',
  );
}

function replay({ status, response }: Row, request: FastifyRequest, reply: FastifyReply): unknown {
  reply.header('idempotent-replayed', 'true');
  if (status !== null) {
    return reply
      .code(status)
      .type(status < 400 ? 'application/json' : PROBLEM_TYPE)
      .send(response);
  }
  const { recall } = request.routeOptions.config;
  if (recall) return recall(response, reply);
  const remedy = 'It was not repeated: look at the state, and ask again with a new key.';
  throw new LimberError('wrong-state', `The service ended while it handled this request. ${remedy}`);
}
