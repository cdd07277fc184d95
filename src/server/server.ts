import type { Access } from './http/access.ts';
import { createApp, listen } from './http/app.ts';
import { honourIdempotencyKeys } from './http/idempotency.ts';
import { describeApi } from './http/openapi.ts';
import { voidOvertakenRequests } from './http/overtaken.ts';
import { archiveRoutes } from './routes/archives.ts';
import { campaignRoutes } from './routes/campaigns.ts';
import { dashboardRoutes } from './routes/dashboard.ts';
import { eventRoutes } from './routes/events.ts';
import { figureRoutes } from './routes/figures.ts';
import { healthRoutes } from './routes/health.ts';
import { rigRoutes } from './routes/rig.ts';
import { runRoutes } from './routes/runs.ts';
import { trackerRoutes } from './routes/tracker.ts';
import { trialRoutes } from './routes/trials.ts';
import { Service, type ServiceOptions } from './service.ts';

export interface ServerOptions extends ServiceOptions, Access {
  /** 0 takes any free port. */
  port: number;
}

export interface Server {
  url: string;
  service: Service;
  close(): Promise<void>;
}

/** Opens the service and serves it over HTTP. Nothing moves until a request asks for it. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const app = createApp(options, options.log);
  await describeApi(app);
  const service = await Service.open(options);
  const close = async (): Promise<void> => {
    await service.halt();
    await app.close();
    await service.close();
  };
  try {
    voidOvertakenRequests(app, service.station);
    honourIdempotencyKeys(app, service.store.database);
    for (const routes of [rigRoutes, trialRoutes, runRoutes, campaignRoutes, archiveRoutes, figureRoutes, eventRoutes])
      routes(app, service);
    healthRoutes(app, service);
    dashboardRoutes(app);
    trackerRoutes(app, () => service.station.rig.parts.tracker);
    return { url: await listen(app, options.host, options.port), service, close };
  } catch (error) {
    await close();
    throw error;
  }
}
