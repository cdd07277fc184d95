import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { readTargets } from '../../src/tables/targets.ts';
import { toCsv } from '../../src/tables/write.ts';
import { scratch } from '../support/cli.ts';

function saved(content, name = 'targets.csv') {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

describe('a table as people save it', () => {
  it.each([
    ['clean', 'x,y\n-0.2,0.4\n0,0.62\n'],
    ['with a byte-order mark and CRLF', '\uFEFFx,y\r\n-0.2,0.4\r\n0,0.62\r\n'],
    ['with CR alone', 'x,y\r-0.2,0.4\r0,0.62'],
    ['with mixed line ends and quotes', '"x","y"\r\n"-0.2","0.4"\r\n0,0.62\n'],
    ['with semicolons and decimal commas', 'x;y\n-0,2;0,4\n0;0,62'],
    ['with quoted decimal commas', 'x,y\n"-0,2","0,4"\n0,"0,62"'],
    ['with tabs', 'x\ty\n-0.2\t0.4\n0\t0.62'],
    ['lined up with spaces', '   x     y\r\n-0.2   0.4 \r\n   0  0.62\r\n'],
    ["from NumPy's savetxt", '# x y\n-2.0e-01 4.0e-01\n0.0e+00 6.2e-01\n'],
    ['with capitals, units, spaces and a typographic minus', 'X (m), Y [m]\n−0.2, 0.4\n0, .62'],
    ['with words for a header', 'Target X,Target Y\n-0.2,0.4\n0,0.62'],
    ['with other columns, in another order', 'no.,y,note,x\n#1,0.4,"left,\nlow",-0.2\n#2,0.62,,0'],
    ['with a title, empty rows and comments', 'Targets, by x and y;;\n\nx;y;\n;;\n-0,2;0,4;\n# 1;1\n0;0,62;\n;;\n'],
    ['with no header', '-0.2,0.4\n0,0.62'],
    ['with no header and an empty last column', '-0.2,0.4,\r\n0,0.62,\r\n'],
    ['with no header and decimal commas', '-0,2;0,4\n0;0,62'],
  ])('reads the same %s', async (_, text) => {
    expect(await readTargets(saved(text))).toEqual([
      { x: -0.2, y: 0.4 },
      { x: 0, y: 0.62 },
    ]);
  });

  it.each([
    ['', 'but it is empty'],
    ['x,y\n\n', 'has a header but no rows'],
    ['x (mm),y (mm)\n200,400', 'expected the columns x and y, in metres, but it begins "x (mm),y (mm)"'],
    ['x,y,X\n1,2,3', 'two columns named x'],
    ['x,y\n0,2,0,4', 'row 2: expected 2 cells, found 4; with decimal commas, separate the cells by semicolons'],
    ['Title\nx,y\n\n0.2,', 'row 4: expected a number for y, found ""'],
    ['x,y\n#N/A,0.4', 'row 2: expected a number for x, found "#N/A"'],
    ['x;y\n1.234,5;0', 'found "1.234,5"'],
    ['x,y,note\n0.2,0.4,"open\n0,0.62,', 'row 2: a quotation mark is not closed'],
    ['name,x,y\nleft,0.2,0.4\nTotal,0.2,0.4', 'row 3: "Total" sums up the other rows'],
    [Buffer.from('\uFEFFx\ty\n0\t0.6', 'utf16le'), 'is not UTF-8 text'],
    [gzipSync('x,y\n0,0.6'), 'if it is gzipped, end its name in .gz'],
    ['Targets\n0.2,0.4', 'With no header, a title must begin with "# "'],
    ['n x   y   z\n1 0.2 0.4 0\n2     0.3 0', 'row 3: expected 4 cells, found 3'],
  ])('refuses %j and names the cause', async (content, cause) => {
    await expect(readTargets(saved(content))).rejects.toThrow(cause);
  });

  it('refuses a file past each limit', async () => {
    const huge = saved('');
    truncateSync(huge, 17 * 2 ** 20);
    for (const path of [
      huge,
      saved(gzipSync(Buffer.alloc(17 * 2 ** 20)), 'targets.csv.gz'),
      saved(`x,y\n${'0,0\n'.repeat(100_001)}`),
      saved(`x,y\n0,0${'\n'.repeat(3e6)}`),
      saved(`x,y\n0,0${','.repeat(1e6)}`),
    ]) {
      await expect(readTargets(path)).rejects.toMatchObject({ code: 'too-large' });
    }
  });
});

describe('the CSV writer', () => {
  it('leaves numbers as numbers, and text as text', () => {
    expect(toCsv([[-0.25, -1e-7, true, null, undefined, 'stuck:2:45,offset:3:45', 'a "b"', 'a;=1']])).toBe(
      '-0.25,-1e-7,true,,,"stuck:2:45,offset:3:45","a ""b""","a;=1"\n',
    );
  });

  it.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t1', ' =1', '=1\n+1'])('keeps a spreadsheet from running %j', (text) => {
    expect(Papa.parse(toCsv([[text, 1]]), { delimiter: ',', newline: '\n' }).data[0]).toEqual([`'${text}`, '1']);
  });

  it('writes any numbers so that they are read back to the bit', async () => {
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(number, number), { minLength: 1 }), async (rows) => {
        const path = saved(toCsv([['x', 'y']]) + toCsv([]) + toCsv(rows));
        expect(await readTargets(path)).toEqual(rows.map(([x, y]) => ({ x, y })));
      }),
    );
  });
});
