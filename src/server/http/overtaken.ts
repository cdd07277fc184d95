import { LimberError } from '../../../base/errors.ts';
import type { Station } from '../station.ts';
import type { App } from './app.ts';

declare module 'fastify' {
  interface FastifyRequest {
    stopsAtArrival: number;
  }
}

/** Voids a command that a stop overtook while its body was still on the way, whatever was reset or enabled since. */
export function voidOvertakenRequests(app: App, station: Station): void {
  app.decorateRequest('stopsAtArrival', 0);
  app.addHook('onRequest', (request, _, done) => {
    request.stopsAtArrival = station.stops;
    done();
  });
  app.addHook('preValidation', ({ stopsAtArrival, routeOptions }, _, done) => {
    if (stopsAtArrival === station.stops || routeOptions.config.harmless) return done();
    done(new LimberError('stopped', 'The emergency stop was pressed while this request was on its way.'));
  });
}
