import type { Tracker } from '../../hal/trackers/tracker.ts';
import { dataDirectory } from '../../platform/data-dir.ts';
import { DEFAULT_PORT } from '../api/http.ts';
import { createApp, listen } from './http/app.ts';
import { tokenFor } from './http/token.ts';
import { trackerRoutes } from './routes/tracker.ts';

export interface ListenerOptions {
  host?: string;
  port?: number;
  token?: string;
  /** Where a generated token is kept. */
  dataDir?: string;
}

/** Serves `POST /api/tracker/positions` alone, with the service's access rules, for a verb whose tracker is `push`. */
export async function listenForPositions(
  tracker: Tracker,
  { host = '127.0.0.1', port = DEFAULT_PORT, token: given, dataDir }: ListenerOptions = {},
): Promise<{ url: string; tokenFile?: string; close(): Promise<void> }> {
  const { token, file } = await tokenFor(host, dataDirectory(dataDir), given);
  const app = createApp({ host, token });
  trackerRoutes(app, () => tracker);
  return { url: await listen(app, host, port), tokenFile: file, close: () => app.close() };
}
