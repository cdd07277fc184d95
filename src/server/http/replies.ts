import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import * as z from 'zod';

const TYPES = { csv: 'text/csv; charset=utf-8', json: 'application/json; charset=utf-8' };

export const downloadResponses = {
  200: {
    description: 'A file, in the format asked for',
    content: { 'text/csv': { schema: z.string() }, 'application/json': { schema: z.unknown() } },
  },
};

/** Sends a file that is named by a stored id, never by a user's text. Other work gets a turn after each piece. */
export function sendDownload(
  reply: FastifyReply,
  id: string,
  format: keyof typeof TYPES,
  pieces: Iterable<string>,
): FastifyReply {
  async function* paced(): AsyncGenerator<string> {
    for (const piece of pieces) {
      yield piece;
      await nextTurn();
    }
  }
  return reply
    .type(TYPES[format])
    .header('content-disposition', `attachment; filename="${id}.${format}"`)
    .send(Readable.from(paced(), { objectMode: false }));
}

/** Marks the reply as having made the thing with this id. */
export function created(reply: FastifyReply, kind: 'trials' | 'runs' | 'campaigns', id: string): FastifyReply {
  return reply.code(201).header('location', `/api/${kind}/${id}`);
}
