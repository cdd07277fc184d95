import type { FastifyReply, FastifyRequest, FastifySchema } from 'fastify';
import { LimberError } from '../../../base/errors.ts';
import { radians } from '../../../base/plane.ts';
import { parseDamage } from '../../../hal/model/damage.ts';
import {
  damageRequestSchema,
  enableRequestSchema,
  fixRequestSchema,
  jointParamsSchema,
  lockRequestSchema,
  type RigStatus,
  rigStatusSchema,
  switchRequestSchema,
} from '../../api/rig.ts';
import type { App } from '../http/app.ts';
import type { Service } from '../service.ts';

const UNCONFIRMED = 'The stop is latched, but the device did not confirm it. Cut the power if the arm still moves.';

export function rigRoutes(app: App, service: Service): void {
  const { station, log } = service;
  /** Each of these calls answers with the rig's status. */
  const call = <Parts extends FastifySchema>(summary: string, parts = {} as Parts): { schema: Parts } => ({
    schema: { summary, tags: ['rig'], response: { 200: rigStatusSchema }, ...parts },
  });
  const after = async (work: Promise<void> | void): Promise<RigStatus> => {
    await work;
    return station.status();
  };

  app.get('/api/rig', call('The state, pose and damage of the active rig'), () => station.status());
  app.put('/api/rig', call('Switch to another of the rigs given at start', { body: switchRequestSchema }), ({ body }) =>
    after(station.switchTo(body.name)),
  );
  app.post('/api/rig/enable', call('Turn torque on', { body: enableRequestSchema }), ({ body }) =>
    after(station.rig.enable(body)),
  );
  app.post('/api/rig/disable', { ...call('Turn torque off'), config: { harmless: true } }, () =>
    after(service.disable()),
  );
  app.post('/api/rig/reset', call('Clear a stop or a fault, back to `disabled`'), () => after(station.reset()));

  // The stop acts on its headers alone, as a hook: no body is awaited, parsed or held against it.
  const stop = async (_: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const confirmed = await service.stop();
    log.warn({ confirmed }, 'emergency stop');
    if (!confirmed) throw new LimberError('stop-unconfirmed', UNCONFIRMED);
    return reply.send(station.status());
  };
  app.post('/api/rig/stop', { ...call('Emergency stop'), config: { harmless: true }, onRequest: stop }, stop);

  const params = jointParamsSchema;
  app.put(
    '/api/servos/:joint/lock',
    call('Hold a servo at an angle', { params, body: lockRequestSchema }),
    ({ params, body: { degrees } }) =>
      after(station.rig.lock(params.joint, degrees === undefined ? undefined : radians(degrees))),
  );
  app.delete('/api/servos/:joint/lock', call('Release a locked servo', { params }), ({ params }) =>
    after(station.rig.unlock(params.joint)),
  );
  app.put(
    '/api/servos/:joint/fixed',
    call('Go on without a failed servo, whose joint is fixed in place', { params, body: fixRequestSchema }),
    ({ params, body }) => after(station.rig.declareFixed(params.joint, radians(body.degrees))),
  );
  app.put('/api/damage', call('Inject damage, in place of any other', { body: damageRequestSchema }), ({ body }) => {
    const { rig } = station;
    return after(rig.setDamage(parseDamage(String(body.damage), rig.geometry.links.length)));
  });
  app.delete('/api/damage', call('Repair all injected damage'), () => after(station.rig.setDamage([])));
}
