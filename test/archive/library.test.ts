import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { radians } from '../../base/plane.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../../hal/model/geometry.ts';
import { readArchive } from '../../src/archive/files.ts';
import { ArchiveLibrary } from '../../src/archive/library.ts';
import { fixture, scratch } from '../support/cli.ts';

function emptyLibrary() {
  const dataDir = scratch();
  const library = new ArchiveLibrary(dataDir);
  const built = async (options) => {
    let fresh = false;
    const onProgress = () => {
      fresh = true;
    };
    const result = await library.built({ evaluations: 5000, gridSize: 20, workers: 1, onProgress, ...options });
    return { ...result, fresh };
  };
  const fileEnding = (extension) => {
    const folder = join(dataDir, 'archives');
    return join(
      folder,
      readdirSync(folder).find((file) => file.endsWith(extension)),
    );
  };
  return { dataDir, library, built, fileEnding };
}

const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path)));
const cutOff = (bytes) => bytes.subarray(0, -8);

describe('the archive library', () => {
  it('builds on first use, and then loads the same archive', async () => {
    const { library, built } = emptyLibrary();
    expect(await library.list()).toEqual([]);
    const first = await built();
    expect(first.fresh).toBe(true);
    expect(await built({ seed: 0, workers: 2 })).toEqual({ ...first, fresh: false });
    expect(await library.add(first.archive)).toBe(first.id);
    expect(await library.list()).toMatchObject([
      { id: first.id, cells: first.archive.x.length, gridSize: 20, settings: { evaluations: 5000 } },
    ]);
  });

  it("shares an archive among stops beyond ±90°, and gives it the caller's geometry", async () => {
    const { built } = emptyLibrary();
    const { id } = await built();
    for (const stop of [radians(90), Infinity]) {
      const geometry = uniformGeometry(8, 0.62, stop);
      expect(await built({ geometry })).toMatchObject({ id, fresh: false, archive: { geometry } });
    }
  });

  it('builds anew for any change that matters', async () => {
    const { library, built } = emptyLibrary();
    const keepOuts = [{ x: { min: 0.3, max: 0.4 }, y: { min: 0, max: 1 } }];
    const changes = [
      {},
      { seed: 1 },
      { allowCollisions: true },
      { geometry: uniformGeometry(8, 0.62, radians(80)) },
      { geometry: { ...DEFAULT_GEOMETRY, keepOuts } },
      { geometry: { ...DEFAULT_GEOMETRY, linkWidth: 0.05 } },
    ];
    for (const change of changes) expect((await built(change)).fresh).toBe(true);
    expect(await library.list()).toHaveLength(changes.length);
  });

  it.each([
    ['is cut off', '.archive', cutOff],
    ['is empty', '.archive', () => ''],
    ['has one bit flipped', '.archive', (bytes) => bytes.with(2000, bytes[2000] ^ 1)],
    ['has lost half its record', '.json', cutOff],
  ])('rebuilds an archive that %s', async (_, extension, damage) => {
    const { built, fileEnding } = emptyLibrary();
    const first = await built();
    rewrite(fileEnding(extension), damage);
    expect(await built()).toEqual(first);
    expect((await built()).fresh).toBe(false);
  });

  it('rebuilds a damaged archive that an old run asks for by its id', async () => {
    const { library, built, fileEnding } = emptyLibrary();
    const { id, archive } = await built({ seed: 5 });
    rewrite(fileEnding('.archive'), cutOff);
    expect(await library.list()).toEqual([]);
    expect((await library.get(id)).genes).toEqual(archive.genes);
  });

  it("keeps an archive from a user's file, and restores a damaged copy when the file is used again", async () => {
    const { library, fileEnding } = emptyLibrary();
    const archive = await readArchive(fixture('notebook-map-40.csv'));
    const id = await library.add(archive);
    rewrite(fileEnding('.archive'), cutOff);
    await expect(library.get(id)).rejects.toThrow('use that file again');
    expect(await library.add(archive)).toBe(id);
    expect(await library.get(id)).toEqual({ ...archive, geometry: uniformGeometry(8, 0.62, Math.PI / 2) });
  });

  it('ends with one whole archive when several users build it at once', async () => {
    const { dataDir, built } = emptyLibrary();
    const results = await Promise.all([built(), built(), built()]);
    expect(new Set(results.map(({ id }) => id)).size).toBe(1);
    expect(readdirSync(join(dataDir, 'archives'))).toHaveLength(2);
    expect((await built()).fresh).toBe(false);
  });

  it('does not take a path for an id', async () => {
    const { dataDir, library, built, fileEnding } = emptyLibrary();
    const { id } = await built();
    copyFileSync(fileEnding('.archive'), join(dataDir, `${id}.archive`));
    for (const path of [`../${id}`, join(dataDir, id), '']) {
      await expect(library.get(path)).rejects.toMatchObject({ code: 'not-found' });
    }
  });
});
