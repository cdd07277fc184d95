import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { radians } from '../../base/plane.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../../hal/model/geometry.ts';
import { eliteCount } from '../../src/archive/archive.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { readArchive, writeArchive } from '../../src/archive/files.ts';
import { fixture, scratch } from '../support/cli.ts';

const NOTEBOOK = fixture('notebook-map-40.csv');
const [header, ...lines] = readFileSync(NOTEBOOK, 'utf8').trim().split(/\r?\n/);
const rows = lines.map((line) => line.split(',').map(Number));
const notebook = await readArchive(NOTEBOOK);
const columnsOf = ({ genes, x, y, performance }) => [genes, x, y, performance].map((column) => String(column));

function saved(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}
const csv = (rows, names = header) => saved('map.csv', [names, ...rows].join('\n'));

async function notesOn(path, geometry) {
  const notes = [];
  await readArchive(path, { geometry, onNote: (text) => notes.push(text.replace(`${path}: `, '')) });
  return notes;
}

describe('reading an archive', () => {
  it("keeps the notebook's rows in their order, with its positions and performance, and finds its grid", () => {
    expect(notebook).toMatchObject({ gridSize: 40, geometry: DEFAULT_GEOMETRY });
    expect([...notebook.genes]).toEqual(rows.flatMap((row) => row.slice(3)));
    const errors = rows.flatMap(([x, y, performance], row) => [
      x - notebook.x[row],
      y - notebook.y[row],
      performance - notebook.performance[row],
    ]);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-15);
  });

  const scaled = (value) => (value + 0.7) / 1.4;
  const solutions = Array.from({ length: 8 }, (_, joint) => `solution_${joint}`);
  const pyribs = [
    `,${solutions},objective,measures_0,measures_1,threshold,index`,
    ...rows.map(([x, y, performance, ...genes], row) => [row, ...genes, performance, x, y, performance, row]),
  ].join('\n');
  const pymap = rows
    .map(([x, y, performance, ...genes]) => `${[performance, 0.5, 0.5, scaled(x), scaled(y), ...genes].join(' ')} \n`)
    .join('');
  const reversed = [header, ...lines].map((line) => line.split(',').reverse()).join('\n');

  it.each([
    ['gzipped', 'map.CSV.GZ', gzipSync(readFileSync(NOTEBOOK))],
    ['in the layout of pyribs', 'archive.csv', pyribs],
    ['in the layout of pymap_elites', 'archive_100.dat', pymap],
    ['with its columns reversed', 'map.csv', reversed],
    ['with genes alone', 'map.csv', [header, ...lines].map((line) => line.split(',').slice(3)).join('\n')],
    ['with a wrong performance', 'map.csv', [header, ...rows.map((row) => row.with(2, 1))].join('\n')],
    [
      'as a German spreadsheet saves it',
      'map.csv',
      `\uFEFFKarte;;\r\n;;\r\n${[header.toUpperCase(), ...lines].join('\r\n').replaceAll(',', ';').replaceAll('.', ',')}`,
    ],
  ])('gives the same archive %s', async (_, name, content) => {
    const archive = await readArchive(saved(name, content));
    expect(columnsOf(archive)).toEqual(columnsOf(notebook));
    expect(archive.gridSize).toBe(40);
  });

  it("works positions out again for the rig's measured links", async () => {
    const { y } = await readArchive(NOTEBOOK, { geometry: uniformGeometry(8, 0.63) });
    expect(y[0]).toBeCloseTo((rows[0][1] * 0.63) / 0.62, 12);
  });

  it('keeps and counts rows that repeat, collide, pass a stop or misstate their position', async () => {
    const [straight, curled] = [0.5, 1].map((gene) => Array(8).fill(gene));
    const path = csv([rows[0], rows[0], rows[0], [0.3, 0.3, 0, ...straight], [0, 0, 0, ...curled]]);
    expect(eliteCount(await readArchive(path))).toBe(5);
    expect(await notesOn(path, uniformGeometry(8, 0.62, radians(60)))).toEqual([
      '2 of 5 rows are duplicates of an earlier row.',
      '1 of 5 rows collide.',
      "1 of 5 rows pass a joint's stop.",
      '1 of 5 rows state a position that their genes do not give; the genes count.',
    ]);
    expect(await notesOn(csv([rows[0]]))).toEqual([]);
  });

  it('finds the grid in spite of repeated rows, and a likely one for rows from no grid', async () => {
    expect((await readArchive(csv([...rows, ...rows]))).gridSize).toBe(40);
    const jolted = rows.map((row, index) => row.slice(3).with(0, Math.min(1, row[3] + (index % 17) / 300)));
    expect((await readArchive(csv(jolted, header.split(',').slice(3)))).gridSize).toBe(41);
  });

  it.each([
    ['a gene outside [0, 1]', () => csv(rows.with(4, rows[4].with(5, 1.2))), 'row 6: the gene c2 is 1.2, outside'],
    ['a missing gene', () => csv(rows, header.replace('c3', 'note')), 'has no column c3'],
    ['a cut-off row', () => csv([rows[0], rows[1].slice(0, 6)]), 'row 3: expected a number for c3, but the row ends'],
    ['a cut-off gzip file', () => saved('map.csv.gz', gzipSync(pyribs).subarray(0, 999)), 'Cannot unpack'],
    ['another kind of table', () => fixture('notebook-trials-40.csv'), 'but it begins "damage,trial'],
    ['numbers with no header', () => csv(rows, ''), 'expected an archive with the columns c0'],
  ])('refuses %s', async (_, path, cause) => {
    await expect(readArchive(path())).rejects.toMatchObject({
      code: 'bad-file',
      message: expect.stringContaining(cause),
    });
  });

  it.each([
    ['more joints', uniformGeometry(9), '8 genes, but this arm has 9 joints'],
    ['longer links', uniformGeometry(8, 0.8), 'this 0.8 m arm'],
    ['other proportions', { ...DEFAULT_GEOMETRY, links: [0.2, 0.12, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05] }, 'disagree'],
  ])('refuses to give it to an arm with %s', async (_, geometry, cause) => {
    for (const path of [NOTEBOOK, saved('archive.csv', pyribs)]) {
      await expect(readArchive(path, { geometry })).rejects.toThrow(RegExp(`row \\d+: made for another arm.*${cause}`));
    }
  });
});

describe('writing an archive', () => {
  it.each([
    ['map.csv', 8, 200],
    ['map.csv.gz', 16, 73],
  ])('%s of %d joints comes back with every bit and its grid', async (name, joints, gridSize) => {
    const built = await buildArchive({ geometry: uniformGeometry(joints), gridSize, evaluations: 100_000 });
    const path = join(scratch(), name);
    await writeArchive(path, built);
    const read = await readArchive(path);
    expect(columnsOf(read)).toEqual(columnsOf(built));
    expect(read).toMatchObject({ gridSize, geometry: built.geometry });
  });

  it("replaces a file with the notebook's layout, and leaves nothing else behind", async () => {
    const path = saved('map.csv', 'old');
    await writeArchive(path, notebook);
    expect(readFileSync(path, 'utf8')).toMatch(/^x,y,performance,c0,c1,c2,c3,c4,c5,c6,c7\n0\.49\d+,0\.23\d+,-0\.00019/);
    expect(readdirSync(dirname(path))).toEqual(['map.csv']);
  });

  it('refuses an extension that it cannot write, and leaves the file alone', async () => {
    const path = saved('archive.dat', 'old');
    await expect(writeArchive(path, notebook)).rejects.toThrow('.csv or .csv.gz');
    expect(readFileSync(path, 'utf8')).toBe('old');
  });
});
