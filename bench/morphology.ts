import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { median, quantile } from 'd3-array';
import { Random } from '../base/random.ts';
import { randomGenome } from '../src/morphology/breeding.ts';
import { evolveRobots, type Genome, type Score, scoreGenome } from '../src/morphology/index.ts';
import { plainDecode, plainScore } from '../test/morphology/plain-scorer.ts';

const whole = (value = Number.NaN): string => Math.round(value).toLocaleString('en');

/** Genomes scored in a second of CPU time, after a warm-up on other genomes. */
function measure(score: (genome: Genome) => Score, warmUp: Genome[], genomes: Genome[]) {
  for (const genome of warmUp) score(genome);
  const before = process.cpuUsage();
  const scores = genomes.map((genome) => score(genome));
  const { user, system } = process.cpuUsage(before);
  return { scores, rate: (1e6 * genomes.length) / (user + system) };
}

console.log('| floats | genomes | states: median, 99%, most | plain, a second | Limber, a second | ratio |');
console.log('|---|---|---|---|---|---|');
for (const [length, count] of [
  [20, 50_000],
  [40, 20_000],
  [120, 5000],
]) {
  const random = new Random(1, 'benchmark', length);
  const [warmUp, genomes] = [count / 10, count].map((size) =>
    Array.from({ length: size }, () => randomGenome(length, random)),
  );
  const plain = measure((genome) => plainScore(plainDecode(genome)), warmUp, genomes);
  const ours = measure(scoreGenome, warmUp, genomes);
  if (!isDeepStrictEqual(ours.scores, plain.scores)) throw new Error(`The scorers disagree at ${length} floats.`);
  const states = ours.scores.map((score) => score.states);
  const spread = [median(states), quantile(states, 0.99), quantile(states, 1)].map(whole).join('; ');
  const ratio = `${whole(ours.rate / plain.rate)}×`;
  console.log(`| ${[length, whole(count), spread, whole(plain.rate), whole(ours.rate), ratio].join(' | ')} |`);
}

console.log(
  `\n| floats | seed | seconds on ${availableParallelism()} cores | CPU seconds | first replicator | robots past a limit |`,
);
console.log('|---|---|---|---|---|---|');
for (const [maxGenome, seed] of [
  [20, 1],
  [120, 1],
  [120, 2],
  [120, 3],
]) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const { firstReplicator, tooLarge } = await evolveRobots({ maxGenome, seed });
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const { user, system } = process.cpuUsage(before);
  const cpu = ((user + system) / 1e6).toFixed(1);
  console.log(`| ${[maxGenome, seed, seconds, cpu, `generation ${firstReplicator}`, tooLarge].join(' | ')} |`);
}
