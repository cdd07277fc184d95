// Evaluations come in numbered batches, and batches in rounds. Within a round the elites do not change, and each batch
// has its own random stream, so it does not matter which thread takes it. Whichever thread finishes a round's last
// batch merges the winners, in the order of their batches, and lets the next round begin.
import { clamp } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import type { ArchiveSettings } from '../../api/archives.ts';
import type { Recipe } from '../recipe.ts';
import { Breeder } from './breeder.ts';
import { type EliteMemory, Elites, recordLength, sharedFloats, sharedIntegers, shareElites } from './elites.ts';

const BATCH_SIZE = 1024;
const MAX_ROUND_BATCHES = 128;
/** A round adds this share to the work done so far: short rounds while elites change fast, few pauses later. */
const ROUND_GROWTH = 1 / 32;

// Counts of batches.
const TAKEN = 0;
const FINISHED = 1;
const MERGED = 2;

export interface SharedMemory {
  elites: EliteMemory;
  counters: Int32Array;
  /** For each batch of the current round, room for `BATCH_SIZE` records, and how many of them it wrote. */
  winners: Float64Array;
  winnerCounts: Int32Array;
}

export function shareMemory(recipe: Recipe): SharedMemory {
  return {
    elites: shareElites(recipe),
    counters: sharedIntegers(3),
    winners: sharedFloats(MAX_ROUND_BATCHES * BATCH_SIZE * recordLength(recipe)),
    winnerCounts: sharedIntegers(MAX_ROUND_BATCHES),
  };
}

export function evaluationsDone({ counters }: SharedMemory, settings: ArchiveSettings): number {
  return evaluationsBefore(Atomics.load(counters, MERGED), settings);
}

/** Takes batches until none is left. Any number of threads may run this on the same memory. */
export function evolve(recipe: Recipe, memory: SharedMemory): void {
  const { settings } = recipe;
  const { counters, winners, winnerCounts } = memory;
  const elites = new Elites(recipe, memory.elites);
  const breeder = new Breeder(recipe, elites, winners);
  const room = BATCH_SIZE * elites.recordLength;
  const random = randomBatches(settings);
  const total = random + Math.ceil(Math.max(0, settings.evaluations - settings.randomStarts) / BATCH_SIZE);

  let first = 0;
  let end = 0;
  for (let batch = Atomics.add(counters, TAKEN, 1); batch < total; batch = Atomics.add(counters, TAKEN, 1)) {
    while (batch >= end) {
      first = end;
      end = Math.min(total, first + clamp(Math.floor(first * ROUND_GROWTH), 1, MAX_ROUND_BATCHES));
    }
    waitUntilMerged(counters, first);

    const size = evaluationsBefore(batch + 1, settings) - evaluationsBefore(batch, settings);
    breeder.begin(new Random(settings.seed, batch), (batch - first) * room);
    // In a cramped space every random start may collide, and then the search for a first parent goes on.
    if (batch < random || elites.count === 0) breeder.tryRandom(size);
    else breeder.tryChildren(size);
    winnerCounts[batch - first] = breeder.winnerCount;

    if (Atomics.add(counters, FINISHED, 1) + 1 === end) {
      merge(elites, memory, end - first);
      Atomics.store(counters, MERGED, end);
      Atomics.notify(counters, MERGED);
    }
  }
}

function merge(elites: Elites, { winners, winnerCounts }: SharedMemory, batches: number): void {
  for (let batch = 0; batch < batches; batch++) {
    for (let winner = 0; winner < winnerCounts[batch]; winner++) {
      elites.offer(winners, (batch * BATCH_SIZE + winner) * elites.recordLength);
    }
  }
}

function waitUntilMerged(counters: Int32Array, batches: number): void {
  for (let merged = Atomics.load(counters, MERGED); merged < batches; merged = Atomics.load(counters, MERGED)) {
    Atomics.wait(counters, MERGED, merged);
  }
}

function randomBatches({ randomStarts, evaluations }: ArchiveSettings): number {
  return Math.ceil(Math.min(randomStarts, evaluations) / BATCH_SIZE);
}

/** The last batch of random starts is a short one, and so is the last of all. */
function evaluationsBefore(batch: number, settings: ArchiveSettings): number {
  const childBatches = batch - randomBatches(settings);
  const count = childBatches < 0 ? batch * BATCH_SIZE : settings.randomStarts + childBatches * BATCH_SIZE;
  return Math.min(count, settings.evaluations);
}
