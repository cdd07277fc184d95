import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyRequest } from 'fastify';
import { LimberError } from '../../../base/errors.ts';

export interface Access {
  /** The address that is bound. */
  host: string;
  /** Needed by every call under /api, if there is one. */
  token?: string;
  /** Further names by which clients reach the service. */
  allowHosts?: readonly string[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host.toLowerCase() === 'localhost' : LOOPBACK.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

/** Gives the check that every request must pass before its body is read. It throws `forbidden` or `unauthorized`. */
export function accessCheck({ host: bound, token, allowHosts = [] }: Access): (request: FastifyRequest) => void {
  const exposed = !isLoopback(bound);
  if (exposed && !token) throw new LimberError('bad-input', `Listening on ${bound} needs a token.`);
  const ownNames = exposed ? [bound, hostname(), `${hostname()}.local`] : [];
  const names = new Set(['localhost', '127.0.0.1', ...ownNames, ...allowHosts].map((name) => name.toLowerCase()));
  // A page can point its own name at this machine (DNS rebinding), but not an address.
  const isOurs = (name: string): boolean => names.has(name) || (exposed ? isIP(name) > 0 : isLoopback(name));
  const expected = token && digest(token);

  return ({ headers, routeOptions }) => {
    const host = (headers.host ?? '').toLowerCase();
    const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
    if (!isOurs(name)) {
      throw new LimberError('forbidden', `The Host "${name}" is not one of this service's names. See --allow-host.`);
    }
    const origin = headers.origin?.toLowerCase();
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      throw new LimberError('forbidden', `A page from ${origin} may not call this service.`);
    }
    // The dashboard's and the OpenAPI page's own files hold nothing about the arm, and a browser sends them no token.
    if (!expected || routeOptions.url?.startsWith('/api/') === false) return;
    const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), expected)) return;
    const cause = given === undefined ? 'This service needs its token' : 'The token is wrong';
    throw new LimberError('unauthorized', `${cause}. Send it as "Authorization: Bearer TOKEN".`);
  };
}

/** Digests have one length, so comparing them takes the same time for any guess. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
