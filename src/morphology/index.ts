export { type CensusRow, enumerateRobots } from './census.ts';
export { type Evolution, type EvolveOptions, evolveRobots, type Generation, type Individual } from './evolve.ts';
export { decodeGenome, type EncodingOptions, type Genome } from './genome.ts';
export type { Block, BlockType, Robot } from './robot.ts';
export { type Analysis, analyseRobot, type Score, scoreGenome, scoreRobot } from './score.ts';
export type { EvolutionSettings } from './settings.ts';
