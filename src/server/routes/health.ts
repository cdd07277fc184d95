import { statfs } from 'node:fs/promises';
import * as z from 'zod';
import { type ErrorCode, messageOf } from '../../../base/errors.ts';
import { degrees } from '../../../base/plane.ts';
import { VERSION } from '../../../platform/package.ts';
import { problemSchema } from '../../api/http.ts';
import { type Health, healthSchema } from '../../api/rig.ts';
import type { App } from '../http/app.ts';
import { PROBLEM_TYPE, problemOf } from '../http/problems.ts';
import type { Service } from '../service.ts';

/** Room for some hundreds of trials. */
const MIN_FREE_BYTES = 1024 * 1024;

const unhealthy = {
  description: 'A device does not answer, a fault is latched, or the disk is full',
  content: { [PROBLEM_TYPE]: { schema: z.object({ ...healthSchema.shape, ...problemSchema.shape }) } },
};

export function healthRoutes(app: App, { station, dataDir }: Service): void {
  app.get(
    '/api/health',
    {
      schema: {
        summary: 'Whether the service, the servos and the tracker answer now',
        tags: ['rig'],
        response: { 200: healthSchema, 503: unhealthy },
      },
    },
    async (_, reply) => {
      const rig = station.watched;
      const [{ servos, tracker }, store] = await Promise.all([rig.health(), storeHealth(dataDir)]);
      const causes: [ErrorCode, string | undefined][] = [
        ['device-error', servos.problem],
        ['tracker-error', tracker.problem],
        [rig.fault?.code ?? 'device-error', rig.fault?.message],
        ['store-failed', store.problem],
      ];
      const [problem] = causes.flatMap(([code, detail]) => (detail ? problemOf(code, detail) : []));
      const joints = servos.joints.map(({ angle, ...joint }) => ({
        degrees: angle === null ? null : degrees(angle),
        ...joint,
      }));
      const health: Health = {
        ok: !problem,
        version: VERSION,
        rig: rig.parts.name,
        state: rig.state,
        store,
        servos: { ...servos, joints },
        tracker,
      };
      if (!problem) return health;
      return reply
        .code(503)
        .type(PROBLEM_TYPE)
        .send(JSON.stringify({ ...problem, ...health }));
    },
  );
}

async function storeHealth(dataDir: string): Promise<Health['store']> {
  try {
    const { bavail, bsize } = await statfs(dataDir);
    return bavail * bsize < MIN_FREE_BYTES ? { problem: `The disk of ${dataDir} is full, or nearly.` } : {};
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
