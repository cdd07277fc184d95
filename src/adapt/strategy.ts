import type { Point } from '../../base/plane.ts';
import type { Box, Geometry } from '../../hal/model/geometry.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import type { Belief } from '../api/belief.ts';
import type { StrategySettings, StrategySettingsInput } from '../api/strategies.ts';
import type { Archive } from '../archive/archive.ts';

/** All that a strategy ever learns about the arm. */
export interface Observation {
  controller: Controller;
  position: Point | null;
  /** Why there is no position: the guard refused the move, or the tracker did not see the tip. */
  missing?: 'refused' | 'unseen';
}

export interface Proposal {
  controller: number[];
  belief?: Belief;
  /** The target is out of the damaged arm's reach, and `controller` is the closest that it can get. */
  unreachable?: boolean;
}

export interface StrategyOptions {
  archive: Archive;
  target: Point;
  /** Metres; 0.05 by default. */
  tolerance?: number;
  seed?: number;
  /** Earlier observations of the same arm. */
  history?: readonly Observation[];
  /** The archive's by default. */
  geometry?: Geometry;
  /** Where the tracker is known to see the tip. */
  visible?: Box;
  settings?: StrategySettingsInput;
}

/**
 * Chooses what to try. It does no I/O, and its state is a function of its options and of what it was told, whether or
 * not it was asked in between, so telling it the same again resumes or replays a run.
 */
export interface Strategy {
  /** Changes nothing: asking twice gives the same answer. Throws `refused` when it has nothing left to try. */
  ask(): Proposal;
  tell(observation: Observation): void;
  /** What it believes is broken, given all that it was told. */
  belief?(): Belief;
  /** How promising each elite looks now, in the archive's order, for figures. Higher is better. */
  promise?(): { label: string; values: Float64Array };
}

/** What a strategy is built from: the options, checked and with their defaults. The history is told afterwards. */
export interface Task {
  archive: Archive;
  target: Point;
  tolerance: number;
  seed: number;
  geometry: Geometry;
  visible?: Box;
  settings: StrategySettings;
  /** How many measurements the history holds. */
  remembered: number;
}
