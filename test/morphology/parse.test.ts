import { expect, test } from 'vitest';
import { parseRobotInput } from '../../src/morphology/parse.ts';

test.each([
  '.1 .25 1 0',
  '0.1,0.25,1,0\r\n',
  '[\n  0.1,\n  0.25,\n  1.0,\n  0\n]',
  '(1e-1, 2.5E-1, 1, 0)',
  '0,1;0,25;1;0',
  '0,1\n0,25\n1\n0',
  '"0,1","0,25","1","0"',
  '"0.1"\t"0.25"\t"1"\t"0"',
  'Genome: 0.1 0.25 1 0',
  'Best of run 3, 2.5 hours\n\ng0,g1,g2,g3\n,,,\n0.1,0.25,1,0',
  'gene\n0.1\n0.25 # a swivel\n1\n0',
  '{"best": {"genome": [0.1, 0.25, 1, 0]}}',
])('%j is a genome', (text) => {
  expect(parseRobotInput(text).genome).toEqual([0.1, 0.25, 1, 0]);
});

test.each([
  '.N\nE/\\',
  ' n\r\ne/\\\r\n',
  '\n     N\n    E/\\\n\n',
  '\t N\n\tE/\\',
  '. N .\nE / \\',
  '  N\nE / \\',
  '.N|E/\\',
  '```text\n.N\nE/\\\n```',
  ',N,\nE,/,\\',
  '"";"N";""\n"E";"/";"\\"',
  '\tN\t\nE\t/\t\\',
  'Robot 2, left/right\n# a comment\n_N_\nE/\\',
])('%j is a drawing', (text) => {
  expect(parseRobotInput(text).robot).toEqual([
    { x: 0, y: 0, type: 'N' },
    { x: -1, y: -1, type: 'E' },
    { x: 0, y: -1, type: '/' },
    { x: 1, y: -1, type: '\\' },
  ]);
});

test.each([
  ['', /found nothing/],
  ['0.1 0.2 O.3', /float 3, found "O.3"/],
  ['abc 0.1 0.2\n0.3 0.4', /float 1, found "abc"/],
  ['0.1 2', /float 2, found "2"/],
  ['0.1,,0.3', /an empty one/],
  [';0,1;0,3', /an empty one/],
  ['0.1\t\t0.3', /an empty one/],
  ['0.1,#N/A,0.3', /float 2, found "#N\/A"/],
  ['N/X\nNNN', /found "X" at row 1, column 3/],
  ['N/E.N', /N at row 1, column 5 is not connected/],
  ['N.E', /E at row 1, column 3 is not connected/],
  ['N\n\nE', /E at row 3, column 1 is not connected/],
  ['N/\\nNE', /line break/],
  ['...', /no blocks/],
  ['{"fitness": 1}', /"genome"/],
  ['N\0/\0E\0', /UTF-16/],
  ['N'.repeat(201), /limit is 200/],
  ['.'.repeat(200_000), /limit is 100000/],
])('%j is refused with its cause', (text, message) => {
  expect(() => parseRobotInput(text)).toThrow(message);
});
