import { availableParallelism } from 'node:os';
import { hasCode, LimberError, messageOf } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import type { Geometry } from '../../hal/model/geometry.ts';
import { type ArchiveSettings, archiveSettingsSchema, type StoredArchive } from '../api/archives.ts';
import type { Job } from '../api/jobs.ts';
import type { Archive } from '../archive/archive.ts';
import type { ArchiveLibrary } from '../archive/library.ts';
import { recipeOf } from '../archive/recipe.ts';
import { newId } from '../runs/trial.ts';
import type { Context } from './context.ts';
import { LastingWorker } from './workers/lasting.ts';
import type { Librarian, LoadedArchive } from './workers/librarian.ts';

const KEPT_JOBS = 100;
const KEPT_ARCHIVES = 3;
const PROGRESS_MS = 200;
/** One core stays free for the arm and the stop. */
const BUILD_THREADS = Math.min(Math.max(availableParallelism() - 1, 1), 4);

interface Build {
  job: Job;
  /** The archive's id. */
  built: Promise<string>;
}

/** The data directory's archives, and the jobs that build more. All of the work is done on other threads. */
export class Archives {
  private readonly librarian = new LastingWorker<Librarian>('src/server/workers/librarian');
  private readonly loaded = new Map<string, Promise<LoadedArchive>>();
  private readonly builds = new Map<string, Build>();
  private readonly defaults = new Map<string, Promise<string>>();
  private requested?: Job;

  constructor(private readonly context: Context) {}

  list(): Promise<StoredArchive[]> {
    return this.librarian.call('list', this.context.dataDir);
  }

  get(id: string): Promise<LoadedArchive> {
    return remember(this.loaded, id, () => this.librarian.call('load', this.context.dataDir, id));
  }

  /** As `get`, but refuses an archive that was made for another arm. */
  async fitting(id: string, geometry: Geometry): Promise<LoadedArchive> {
    const loaded = await this.get(id);
    const [found, expected] = [loaded.archive.geometry, geometry].map(({ links }) =>
      links.map((link) => round(link, 6)).join(', '),
    );
    if (found === expected) return loaded;
    throw new LimberError(
      'bad-input',
      `The archive ${id} is for links of ${found} m, but this arm's are ${expected} m.`,
    );
  }

  /** The id of the default archive for a geometry, built on first use. */
  defaultFor(geometry: Geometry): Promise<string> {
    const build = (): Promise<string> => this.build(geometry, archiveSettingsSchema.parse({})).built;
    return remember(this.defaults, JSON.stringify(geometry), build);
  }

  /** For a campaign, which asks for an archive before each run and may build many, so these builds are not jobs. */
  asLibrary(): Pick<ArchiveLibrary, 'get' | 'built'> {
    const get = async (id: string): Promise<Archive> => (await this.get(id)).archive;
    const built: ArchiveLibrary['built'] = async (options = {}) => {
      const { signal } = options;
      const order = { ...recipeOf(options), job: newId('job'), workers: BUILD_THREADS };
      const cancel = (): unknown => this.librarian.call('cancel', order.job).catch(() => {});
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      try {
        const id = await this.librarian.call('build', this.context.dataDir, order);
        return { id, archive: await get(id) };
      } catch (error) {
        throw signal?.reason ?? error;
      } finally {
        signal?.removeEventListener('abort', cancel);
      }
    };
    return { get, built };
  }

  start(geometry: Geometry, settings: ArchiveSettings): Job {
    if (this.requested?.status === 'running') {
      throw new LimberError('busy', `One archive job runs at a time. Wait for ${this.requested.id}, or cancel it.`);
    }
    recipeOf({ geometry, ...settings });
    this.requested = this.build(geometry, settings).job;
    return this.requested;
  }

  jobs(): Job[] {
    return Array.from(this.builds.values(), ({ job }) => job).reverse();
  }

  job(id: string): Job {
    return this.find(id).job;
  }

  async ended(id: string): Promise<Job> {
    const { job, built } = this.find(id);
    await built.catch(() => {});
    return job;
  }

  async cancel(id: string): Promise<Job> {
    const { status } = this.job(id);
    if (status !== 'running') throw new LimberError('wrong-state', `${id} is ${status} already.`);
    await this.librarian.call('cancel', id);
    return this.ended(id);
  }

  close(): Promise<void> {
    return this.librarian.close();
  }

  private find(id: string): Build {
    const build = this.builds.get(id);
    if (build) return build;
    throw new LimberError(
      'not-found',
      `There is no job "${id}". Jobs are forgotten on a restart; their archives stay.`,
    );
  }

  private build(geometry: Geometry, settings: ArchiveSettings): Build {
    const job: Job = { id: newId('job'), status: 'running', done: 0, total: settings.evaluations, settings };
    const build = { job, built: this.work(job, geometry) };
    build.built.catch(() => {});
    this.builds.set(job.id, build);
    const oldest = this.jobs().findLast(({ status }) => status !== 'running');
    if (oldest && this.builds.size > KEPT_JOBS) this.builds.delete(oldest.id);
    return build;
  }

  private async work(job: Job, geometry: Geometry): Promise<string> {
    const { dataDir, events, log } = this.context;
    const progress = new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
    const ticker = setInterval(() => {
      job.done = progress[0];
      events.mention('job', job);
    }, PROGRESS_MS);
    events.publish('job', job);
    try {
      const order = { job: job.id, geometry, settings: job.settings, workers: BUILD_THREADS, progress };
      job.archive = await this.librarian.call('build', dataDir, order);
      job.status = 'finished';
      job.done = job.total;
      return job.archive;
    } catch (error) {
      job.status = hasCode(error, 'stopped') ? 'cancelled' : 'failed';
      job.reason = messageOf(error);
      throw error;
    } finally {
      clearInterval(ticker);
      events.publish('job', job);
      log.info({ job: job.id, archive: job.archive, reason: job.reason }, `archive job ${job.status}`);
    }
  }
}

/** Keeps the few results that were used last, and no failure. */
function remember<Value>(cache: Map<string, Promise<Value>>, key: string, make: () => Promise<Value>): Promise<Value> {
  let value = cache.get(key);
  if (!value) {
    value = make();
    value.catch(() => cache.delete(key));
  }
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > KEPT_ARCHIVES) cache.delete([...cache.keys()][0]);
  return value;
}
