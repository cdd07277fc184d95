import { describe, expect, test } from 'vitest';
import { Random } from '../../base/random.ts';
import { crossOver, mutate, roulette } from '../../src/morphology/breeding.ts';
import { decodeGenome, enumerateRobots, evolveRobots, scoreGenome } from '../../src/morphology/index.ts';
import { parseRobotInput } from '../../src/morphology/parse.ts';
import { layoutName } from '../../src/morphology/robot.ts';

const repeat = (count, make) => Array.from({ length: count }, make);

describe('breeding', () => {
  test('parents are drawn in proportion to fitness, or uniformly if all score 0', () => {
    const shares = (fitnesses) => {
      const draws = repeat(20_000, roulette(fitnesses, new Random(1)));
      return fitnesses.map((_, index) => draws.filter((draw) => draw === index).length / draws.length);
    };
    expect(shares([0, 0.2, 0, 0.6])).toEqual([0, expect.closeTo(0.25, 1), 0, expect.closeTo(0.75, 1)]);
    expect(shares([0, 0])).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
  });

  test('crossover puts any stretch of the father in place of any stretch of the mother', () => {
    const random = new Random(1);
    const children = new Set(repeat(500, () => crossOver([1], [2, 3], random).join('')));
    expect([...children].sort()).toEqual(['', '1', '12', '123', '13', '2', '21', '23', '231', '3', '31']);
  });

  test('each mutation happens at its own rate', () => {
    const genome = Array(10_000).fill(2);
    const mutant = (rates) => mutate(genome, { replaceRate: 0, removeRate: 0, appendRate: 0, ...rates }, new Random(1));
    expect(mutant({})).toEqual(genome);
    expect(mutant({ replaceRate: 0.2 }).filter((gene) => gene < 1).length / 10_000).toBeCloseTo(0.2, 1);
    expect(mutant({ removeRate: 0.2 }).length / 10_000).toBeCloseTo(0.8, 1);
    expect(mutant({ appendRate: 1 })).toEqual([...genome, expect.any(Number)]);
  });
});

describe('evolution', () => {
  test("at least 19 of 20 seeds find a replicator with the report's parameters", async () => {
    let found = 0;
    for (let seed = 1; seed <= 20; seed++) {
      const stop = new AbortController();
      const onGeneration = ({ replicators }) => replicators > 0 && stop.abort(new Error('found'));
      await evolveRobots({ seed, signal: stop.signal, onGeneration }).catch(({ message }) => {
        expect(message).toBe('found');
        found++;
      });
    }
    expect(found).toBeGreaterThanOrEqual(19);
  }, 60_000);

  test('the elite keeps the best fitness from falling, and the best robots are distinct and truly scored', async () => {
    const { best, top, generations, firstReplicator } = await evolveRobots({ seed: 3 });
    const curve = generations.map((generation) => generation.best);
    expect(curve).toHaveLength(50);
    expect(curve).toEqual(curve.toSorted((a, b) => a - b));
    expect(firstReplicator).toBe(curve.indexOf(1) + 1);
    expect(best).toBe(top[0]);
    expect(new Set(top.map(({ genome }) => layoutName(decodeGenome(genome)))).size).toBe(5);
    for (const robot of top) {
      expect(robot).toMatchObject(scoreGenome(robot.genome));
      expect(robot.genome.length).toBeLessThanOrEqual(20);
    }
  }, 30_000);

  test('a seed gives the same run on any number of workers, robots past the limit included', async () => {
    const options = { seed: 5, maxGenome: 80, population: 130, generations: 8, maxStates: 8 };
    const alone = await evolveRobots({ ...options, workers: 1 });
    expect(alone.tooLarge).toBeGreaterThan(0);
    expect(Math.max(...alone.top.map(({ states }) => states))).toBeLessThanOrEqual(8);
    expect(await evolveRobots({ ...options, workers: 3 })).toEqual(alone);
    expect((await evolveRobots({ ...options, seed: 6, workers: 1 })).generations).not.toEqual(alone.generations);
  }, 30_000);

  test('under the coordinate encoding most first populations score 0 throughout', async () => {
    const runs = await Promise.all(
      repeat(20, (_, seed) => evolveRobots({ seed, encoding: 'coordinate', generations: 1 })),
    );
    expect(runs.filter(({ best }) => best.fitness === 0).length).toBeGreaterThan(12);
  });

  test('a misspelt or impossible setting is refused by name', async () => {
    await expect(evolveRobots({ populaton: 5 })).rejects.toThrow(/populaton/);
    await expect(evolveRobots({ elite: 6 })).rejects.toThrow(/elite/);
  });
});

test('turned and mirrored layouts share a name, with their cuts mirrored too', () => {
  const name = (text) => layoutName(parseRobotInput(text).robot);
  expect(name('E\\N|..N')).toBe(name('N/E|N..'));
  expect(name('NN|/.|E.')).toBe(name('N/E|N..'));
  expect(name('N\\E|N..')).not.toBe(name('N/E|N..'));
});

test('of all robots, the smallest replicator has 6 blocks', () => {
  const rows = enumerateRobots(6);
  expect(rows.map(({ shapes }) => shapes)).toEqual([1, 1, 2, 5, 12, 35]);
  expect(rows.map(({ best }) => best.fitness)).toEqual([0, 0, 2 / 3, 3 / 4, 4 / 5, 1]);
  for (const { best } of rows) expect(best).toMatchObject(scoreGenome(best.genome));
}, 60_000);
