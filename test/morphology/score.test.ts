import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeRobot } from '../../src/morphology/genome.ts';
import { analyseRobot, decodeGenome, scoreGenome, scoreRobot } from '../../src/morphology/index.ts';
import { parseRobotInput } from '../../src/morphology/parse.ts';
import { plainDecode, plainScore } from './plain-scorer.ts';

const drawn = (text) => parseRobotInput(text).robot;
const REPLICATOR = [0.1, 0.1, 0.1, 0.6, 0.1, 0.6, 0.3, 0.9, 0.9, 0.1, 0.1, 0.3, 0.1, 0.9];

const gene = fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100);
const genomes = (maxLength) => fc.array(fc.noBias(gene), { maxLength, size: 'max' });
/** A cursor that never steps down makes the slender, many-hinged robots that evolution favours. */
const slenderGenomes = fc
  .array(fc.tuple(fc.constantFrom(0.1, 0.1, 0.3, 0.3, 0.9), fc.noBias(gene)), { maxLength: 18, size: 'max' })
  .map((pairs) => pairs.flat());
const robots = fc.oneof(genomes(120), slenderGenomes).map((genome) => decodeGenome(genome));

describe('the worked examples', () => {
  test.each([
    ['N/E', 3, 2, 4, 2 / 3],
    ['N/EE', 4, 2, 8, 3 / 4],
    ['N/\\E', 4, 3, 7, 1 / 2],
    ['N/\nNE', 4, 1, 0, 0],
    ['N/E\nN', 4, 1, 0, 0],
  ])('%j has %d blocks, %d states and a reach of %d', (text, blocks, states, reach, fitness) => {
    expect(scoreRobot(drawn(text))).toEqual({ blocks, states, reach, fitness });
    expect(plainScore(drawn(text))).toEqual({ blocks, states, reach, fitness });
  });

  test('N/E reaches four cells', () => {
    const cells = analyseRobot(drawn('N/E')).reach.map(({ x, y }) => [x, y]);
    expect(cells).toEqual([
      [1, -2],
      [2, -1],
      [2, 1],
      [3, 0],
    ]);
  });

  test('a genome of 14 floats builds a replicator of 6 blocks', () => {
    expect(scoreGenome(REPLICATOR)).toEqual({ blocks: 6, states: 6, reach: 17, fitness: 1 });
  });

  test('a robot with no blocks has no states', () => {
    for (const genome of [[], [0.5]])
      expect(scoreGenome(genome)).toEqual({ blocks: 0, states: 0, reach: 0, fitness: 0 });
  });
});

describe('the scorer equals the plain one', () => {
  test('on random and on slender genomes', () => {
    const agrees = (genome) => void expect(scoreGenome(genome)).toEqual(plainScore(plainDecode(genome)));
    fc.assert(fc.property(genomes(120), agrees), { numRuns: 600 });
    fc.assert(fc.property(slenderGenomes, agrees), { numRuns: 600 });
  }, 60_000);

  test('however the blocks are numbered', () => {
    const renumbered = robots.chain((robot) => fc.shuffledSubarray([...robot], { minLength: robot.length }));
    const agrees = (robot) => void expect(scoreRobot(robot)).toEqual(plainScore(robot));
    fc.assert(fc.property(renumbered, agrees), { numRuns: 800 });
  }, 60_000);
});

test('the copy that is drawn is one of the states, shifted, with the scored share inside the reach', () => {
  const shape = (pose) => String(pose.map(({ x, y, type }) => [x - pose[0].x, y - pose[0].y, type]));
  fc.assert(
    fc.property(robots, (robot) => {
      const { score, poses, reach, copy } = analyseRobot(robot, Number.POSITIVE_INFINITY);
      expect(poses[0] ?? []).toEqual(robot);
      expect(new Set(poses.map(shape)).size).toBe(score.states);
      const inside = copy.filter((block) => reach.some(({ x, y }) => x === block.x && y === block.y));
      expect(inside.length / (robot.length || 1)).toBe(score.fitness);
      if (score.reach > 0) expect(poses.map(shape)).toContain(shape(copy));
    }),
    { numRuns: 300 },
  );
});

describe('encodings', () => {
  test('the cursor passes over a taken cell, and a gene of 1 is in the last quarter', () => {
    expect(decodeGenome([0.25, 0, 1, 0.25, 0.25, 1, 0.5, 1, 0.5])).toEqual([
      { x: 1, y: 0, type: 'N' },
      { x: 0, y: 0, type: '/' },
      { x: 1, y: -1, type: 'E' },
    ]);
  });

  test('coordinates skip a taken cell and keep what a later block connects to the first', () => {
    const genome = [
      [0, 0, 0],
      [1, 0.25, 0],
      [0.6, 0, 0.05],
      [0, 1, 1],
      [0.3, 0.15, 0],
      [0.5, 0.5],
    ].flat();
    expect(decodeGenome(genome, { encoding: 'coordinate' })).toEqual([
      { x: 0, y: 0, type: 'N' },
      { x: 2, y: 0, type: 'E' },
      { x: 1, y: 0, type: '/' },
    ]);
  });

  test('an encoded robot keeps its score', () => {
    const keeps = (robot) => void expect(scoreGenome(encodeRobot(robot))).toEqual(scoreRobot(robot));
    fc.assert(
      fc.property(
        robots.filter((robot) => robot.length > 0),
        keeps,
      ),
    );
  });
});

describe('refusals', () => {
  test.each([
    ['a float past 1', () => scoreGenome([0.1, 1.5]), 'bad-input', /float 2, found 1.5/],
    ['NaN', () => scoreGenome([Number.NaN]), 'bad-input', /found NaN/],
    ['a float as text', () => scoreGenome(['0.1']), 'bad-input', /type string/],
    ['no array', () => scoreGenome(undefined), 'bad-input', /an array/],
    ['two pieces', () => scoreRobot([0, 2].map((x) => ({ x, y: 0, type: 'N' }))), 'bad-input', /one piece/],
    [
      'a block far off',
      () => scoreRobot([0, 804].map((x) => ({ x, y: x && -1, type: 'N' }))),
      'bad-input',
      /one piece/,
    ],
    ['an unknown block', () => scoreRobot([{ x: 0, y: 0, type: 'e' }]), 'bad-input', /found e/],
    ['too many floats', () => scoreGenome(Array(1001).fill(0)), 'too-large', /limit is 1000/],
    ['too many blocks', () => scoreGenome(Array(402).fill(0)), 'too-large', /201 blocks; the limit is 200/],
    ['too many hinges', () => scoreRobot(drawn(`N${'/N'.repeat(31)}`)), 'too-large', /31 swivels.*limit is 30/],
    [
      'a long tail with a vast reach',
      () => scoreRobot(drawn(`N${'/N'.repeat(12)}${'E'.repeat(170)}`)),
      'too-large',
      /500 million steps/,
    ],
    ['too many states', () => scoreRobot(drawn(`N${'/N'.repeat(30)}`)), 'too-large', /more than \d+ states/],
  ])(
    '%s is refused, and the next robot scores as usual',
    (_, act, code, message) => {
      expect(act).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
      expect(scoreGenome(REPLICATOR)).toEqual({ blocks: 6, states: 6, reach: 17, fitness: 1 });
    },
    60_000,
  );

  test.each([0.1, 0.3, 0.6, 0.9])('the longest robot, built in direction %d, is still scored exactly', (direction) => {
    const genome = [0.9, 0.3, ...Array(197).fill(0.9), 0.1].reverse().flatMap((type) => [direction, type]);
    for (const floats of [genome, [direction, 0.1, direction, 0.3, ...Array(198).fill([direction, 0.9]).flat()]]) {
      expect(scoreGenome(floats)).toEqual(plainScore(plainDecode(floats)));
    }
  });
});
