import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { limber, limberJson, scratch, startLimber } from '../support/cli.ts';

vi.setConfig({ testTimeout: 60_000 });

test('score draws the states, the reach and the copy', async () => {
  const { status, stdout } = await limber('morph', 'score', 'N/E');
  expect(status).toBe(0);
  expect(stdout).toContain('Fitness 0.667 (2/3): 3 blocks, 2 states, a reach of 4 cells');
  expect(stdout).toContain('state 1    state 2\nN / E      N / .\n. . .      . E .');
  expect(stdout).toMatch(/^N \/ E \+ /m);
  expect(stdout).toContain('copy: 2 of 3');
});

test('score takes floats or rows as arguments, and standard input', async () => {
  expect(await limberJson('morph', 'score', '.3', '.1', '.3', '.3', '.3', '.9')).toMatchObject({ reach: 4 });
  expect(await limberJson('morph', 'score', 'N/E', 'N')).toMatchObject({ blocks: 4, states: 1 });
  const { child, ended } = startLimber(['morph', 'score', '--json']);
  child.stdin.end('\ufeffN/EE\r\n');
  expect(JSON.parse((await ended).stdout)).toMatchObject({ fitness: 0.75 });
});

test('evolve writes its figures and report, and score reads its saved result in the same encoding', async () => {
  const [figure, curve, report, saved] = ['a.png', 'b.svg', 'c.html', 'd.json'].map((name) => join(scratch(), name));
  const settings = ['--encoding', 'coordinate', '--bound', 3, '--generations', 5, '--top', 2];
  const run = await limberJson(
    'morph',
    'evolve',
    ...settings,
    '--figure',
    figure,
    '--curve',
    curve,
    '--report',
    report,
  );
  expect(run.best.fitness).toBeGreaterThan(0);
  expect(readFileSync(figure, 'latin1')).toMatch(/^.PNG/);
  expect(readFileSync(curve, 'utf8')).toContain('Fitness by generation');
  expect(readFileSync(report, 'utf8').match(/<svg/g)).toHaveLength(4);

  writeFileSync(saved, JSON.stringify(run));
  const { generation: _, ...best } = run.best;
  expect(await limberJson('morph', 'score', saved)).toMatchObject(best);
});

test('evolve shows progress and each generation, and counts the robots past the limit', async () => {
  const { stdout, stderr } = await limber('morph', 'evolve', '--generations', 3, '--max-states', 2);
  expect(stderr).toContain('Evolving: 100%');
  expect(stdout).toMatch(/^generation +best +mean +replicators\n1 .*\n2 .*\n3 /);
  expect(stdout).toMatch(/No replicator arose in 3 generations\. \d+ robots scored 0/);
});

test('a population of empty robots is still reported and drawn', async () => {
  const report = join(scratch(), 'empty.html');
  const { status, stdout } = await limber('morph', 'evolve', '--max-genome', 1, '--generations', 1, '--report', report);
  expect([status, stdout]).toEqual([0, expect.stringContaining('Fitness 0: 0 blocks')]);
  expect(readFileSync(report, 'utf8')).not.toMatch(/NaN|Infinity/);
});

test('a run whose every robot is past the limit still ends with a result', async () => {
  const settings = '--max-genome 60 --population 1 --generations 1 --max-states 1 --seed 3'.split(' ');
  expect(await limberJson('morph', 'evolve', ...settings)).toMatchObject({ tooLarge: 1, best: { fitness: 0 } });
});

test.each([
  [['score', `N${'/N'.repeat(25)}`], /more than \d+ states/],
  [['score', 'missing.txt'], /Cannot read missing.txt/],
  [['evolve', '--figure', 'best.gif'], /\.svg or \.png/],
  [['evolve', '--report', 'robot.txt'], /\.html or \.htm/],
  [['enumerate', '--max-blocks', 8], /1 to 7 blocks/],
])('morph %j is refused as bad input', async (words, message) => {
  expect(await limber('morph', ...words)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('the genome that evolve prints scores what it says', async () => {
  const { stdout } = await limber('morph', 'evolve', '--generations', 5);
  const [, score, genome] = stdout.match(/^1\. (.*)\nGenome: (.*)/m);
  expect((await limber('morph', 'score', genome)).stdout.split('\n')[0]).toBe(score);
});
