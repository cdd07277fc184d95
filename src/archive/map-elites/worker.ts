import { serveWorker } from '../../../platform/workers.ts';
import type { Recipe } from '../recipe.ts';
import { Elites } from './elites.ts';
import { evolve, type SharedMemory } from './rounds.ts';

const methods = {
  evolve,
  columns: (recipe: Recipe, memory: SharedMemory) => new Elites(recipe, memory.elites).columns(),
};

export type MapElitesWorker = typeof methods;

serveWorker(methods);
