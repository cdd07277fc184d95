import { serveWorker } from '../../platform/workers.ts';
import { scoreBatch } from './batch.ts';

serveWorker({ scoreBatch });
