import { availableParallelism } from 'node:os';
import { LimberError } from '../../base/errors.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { WorkerClient } from '../../platform/workers.ts';
import type { Archive } from './archive.ts';
import { evaluationsDone, shareMemory } from './map-elites/rounds.ts';
import type { MapElitesWorker } from './map-elites/worker.ts';
import { type BuildOptions, recipeOf } from './recipe.ts';

export type { BuildOptions };

const MAX_WORKERS = 64;
/** Each further thread costs memory and start-up time, and past this many a default build gains little. */
const MAX_DEFAULT_WORKERS = 4;
const PROGRESS_INTERVAL_MS = 50;

/** Runs MAP-Elites on worker threads. The archive is the same, bit for bit, for any number of them. */
export async function buildArchive(options: BuildOptions = {}): Promise<Archive> {
  const { geometry = DEFAULT_GEOMETRY, signal, onProgress } = options;
  const { workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) } = options;
  if (!Number.isInteger(workers) || workers < 1 || workers > MAX_WORKERS) {
    throw new LimberError('bad-input', `Expected 1 to ${MAX_WORKERS} workers, found ${workers}.`);
  }
  const recipe = recipeOf(options);
  const { settings } = recipe;
  signal?.throwIfAborted();

  const memory = shareMemory(recipe);
  const threads = Array.from(
    { length: workers },
    () => new WorkerClient<MapElitesWorker>('src/archive/map-elites/worker'),
  );
  const close = (reason?: unknown): Promise<unknown> => Promise.all(threads.map((thread) => thread.close(reason)));
  const abort = (): unknown => close(signal?.reason);
  signal?.addEventListener('abort', abort);
  const ticker = setInterval(() => {
    try {
      onProgress?.(evaluationsDone(memory, settings), settings.evaluations);
    } catch (error) {
      close(error);
    }
  }, PROGRESS_INTERVAL_MS);

  try {
    await Promise.all(threads.map((thread) => thread.call('evolve', recipe, memory)));
    const columns = await threads[0].call('columns', recipe, memory);
    if (columns.x.length === 0) {
      const advice = "Check the rig's keep-outs, stops and link width";
      throw new LimberError('bad-input', `All ${settings.evaluations} controllers that were tried collide. ${advice}.`);
    }
    onProgress?.(settings.evaluations, settings.evaluations);
    return { geometry, gridSize: settings.gridSize, ...columns, settings };
  } finally {
    clearInterval(ticker);
    signal?.removeEventListener('abort', abort);
    await close();
  }
}
