import { subtle } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LimberError } from '../../base/errors.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { writeUserFile } from '../../platform/files.ts';
import { archiveIdSchema, type StoredArchive } from '../api/archives.ts';
import { type Archive, archiveInfo } from './archive.ts';
import { decodeArchive, encodeArchive } from './binary.ts';
import { type BuildOptions, type Recipe, recipeOf } from './recipe.ts';

/** Raise it when a change to the builder or the arm model makes the same recipe give another archive. */
const BUILDER_VERSION = 1;

/** Says which archive a recipe gave. */
interface BuildRecord extends Recipe {
  id: string;
}

/**
 * The archives in a data directory: `ID.archive` for each, and `KEY.json` for each recipe that was built. Files appear
 * whole or not at all, and their names fix their content, so processes share the folder without a lock.
 */
export class ArchiveLibrary {
  private readonly folder: string;

  constructor(dataDir: string) {
    this.folder = join(dataDir, 'archives');
  }

  /** The archive with this id, its stops cut to the genes' ±90°. One that was built here is rebuilt if damaged. */
  async get(id: string): Promise<Archive> {
    const stored = await this.load(id);
    if (stored) return stored;
    for (const key of await this.names('.json')) {
      const record = await this.buildRecord(key);
      if (record?.id !== id) continue;
      const rebuilt = await this.built({ geometry: record.geometry, ...record.settings });
      if (rebuilt.id === id) return rebuilt.archive;
    }
    const advice = 'If it came from a file, use that file again to restore it';
    throw new LimberError('not-found', `There is no archive "${id}", or its copy is damaged. ${advice}.`);
  }

  /** Keeps an archive, and gives its id: a hash of its content. */
  async add(archive: Archive): Promise<string> {
    const bytes = encodeArchive(archive);
    const id = await hash(bytes);
    const kept = await this.read(`${id}.archive`);
    if (!kept?.equals(bytes)) await writeUserFile(join(this.folder, `${id}.archive`), bytes);
    return id;
  }

  /** The archive for this geometry and these settings, built on first use. */
  async built(options: BuildOptions = {}): Promise<{ id: string; archive: Archive }> {
    const recipe = recipeOf(options);
    const key = await hash(Buffer.from(JSON.stringify([BUILDER_VERSION, recipe])));
    const record = await this.buildRecord(key);
    const cached = record && (await this.load(record.id));
    if (cached) return { id: record.id, archive: { ...cached, geometry: options.geometry ?? DEFAULT_GEOMETRY } };

    const { buildArchive } = await import('./build.ts');
    const archive = await buildArchive(options);
    const id = await this.add(archive);
    await writeUserFile(join(this.folder, `${key}.json`), JSON.stringify({ id, ...recipe } satisfies BuildRecord));
    return { id, archive };
  }

  /** Every archive that is whole. */
  async list(): Promise<StoredArchive[]> {
    const found: StoredArchive[] = [];
    for (const id of await this.names('.archive')) {
      const archive = await this.load(id);
      if (archive) found.push({ id, ...archiveInfo(archive) });
    }
    return found;
  }

  private async load(id: string): Promise<Archive | undefined> {
    // Only a well-formed id becomes part of a path.
    if (!archiveIdSchema.safeParse(id).success) return undefined;
    const bytes = await this.read(`${id}.archive`);
    return bytes && (await hash(bytes)) === id ? decodeArchive(bytes) : undefined;
  }

  private async buildRecord(key: string): Promise<BuildRecord | undefined> {
    try {
      return JSON.parse(await readFile(join(this.folder, `${key}.json`), 'utf8'));
    } catch {
      return undefined;
    }
  }

  private read(file: string): Promise<Buffer<ArrayBuffer> | undefined> {
    return readFile(join(this.folder, file)).catch(() => undefined);
  }

  private async names(extension: string): Promise<string[]> {
    const files = await readdir(this.folder).catch(() => []);
    return files.filter((file) => file.endsWith(extension)).map((file) => file.slice(0, -extension.length));
  }
}

/** The first 96 bits of SHA-256, worked out off the event loop. */
async function hash(bytes: Buffer<ArrayBuffer>): Promise<string> {
  return Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex', 0, 12);
}
