import { LimberError } from '../../../base/errors.ts';
import type { Geometry } from '../../../hal/model/geometry.ts';
import { serveWorker } from '../../../platform/workers.ts';
import type { ArchiveSettings, StoredArchive } from '../../api/archives.ts';
import { type Archive, archiveInfo } from '../../archive/archive.ts';
import { ArchiveLibrary } from '../../archive/library.ts';

export interface BuildOrder {
  job: string;
  geometry: Geometry;
  settings: ArchiveSettings;
  workers: number;
  /** Shared with the service, which reads the evaluations done from it. */
  progress?: Float64Array;
}

export interface LoadedArchive {
  archive: Archive;
  info: StoredArchive;
}

const builds = new Map<string, AbortController>();

/** Reading, hashing and writing an archive take long enough to delay a stop, so they happen here. */
const methods = {
  /** The columns come in shared memory, so passing them on to another thread copies nothing. */
  async load(dataDir: string, id: string): Promise<LoadedArchive> {
    const archive = await new ArchiveLibrary(dataDir).get(id);
    for (const column of ['genes', 'x', 'y', 'performance'] as const) {
      const shared = new Float64Array(new SharedArrayBuffer(archive[column].byteLength));
      shared.set(archive[column]);
      archive[column] = shared;
    }
    return { archive, info: { id, ...archiveInfo(archive) } };
  },

  list: (dataDir: string) => new ArchiveLibrary(dataDir).list(),

  async build(dataDir: string, { job, settings, progress, ...options }: BuildOrder): Promise<string> {
    const cancelled = new AbortController();
    builds.set(job, cancelled);
    const onProgress = (done: number): void => progress?.set([done]);
    try {
      return (
        await new ArchiveLibrary(dataDir).built({ ...settings, ...options, signal: cancelled.signal, onProgress })
      ).id;
    } finally {
      builds.delete(job);
    }
  },

  cancel: (job: string) => builds.get(job)?.abort(new LimberError('stopped', 'The archive job was cancelled.')),
};

export type Librarian = typeof methods;

serveWorker(methods);
