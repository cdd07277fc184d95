import { serveWorker } from '../../../platform/workers.ts';
import { loadAprilTags } from './apriltag.ts';

serveWorker(await loadAprilTags());
