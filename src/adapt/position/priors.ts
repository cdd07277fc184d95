import { radians } from '../../../base/plane.ts';
import type { Fault } from '../../../hal/model/damage.ts';
import { armLength } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';

/** A way for a joint to behave: `angle = gain·command + offset`. A spread of 0 means that of a sound joint. */
export interface Mode {
  /** The faults that it amounts to. */
  kinds: readonly Fault['kind'][];
  gain: number;
  gainSpread: number;
  offsetSpread: number;
  /** Its share of all faults. */
  share: number;
}

/** The index of the first mode, and of the first condition. */
export const SOUND = 0;
export const USUAL = 0;

/** Sound, stuck, offset, weak, reversed, and a catch-all. */
export const MODES: readonly Mode[] = [
  { kinds: [], gain: 1, gainSpread: 0, offsetSpread: 0, share: 1 },
  { kinds: ['stuck'], gain: 0, gainSpread: 1e-4, offsetSpread: radians(45), share: 0.33 },
  { kinds: ['offset'], gain: 1, gainSpread: 0, offsetSpread: radians(40), share: 0.33 },
  { kinds: ['gain'], gain: 0.55, gainSpread: 0.3, offsetSpread: 0, share: 0.17 },
  { kinds: ['gain'], gain: -1, gainSpread: 0.03, offsetSpread: 0, share: 0.13 },
  { kinds: ['gain', 'offset'], gain: 0.6, gainSpread: 0.9, offsetSpread: radians(30), share: 0.04 },
];

/** The state of all that is not a joint fault. Its amounts are standard deviations. */
export interface Condition {
  probability: number;
  /** Of the tracker, in metres. */
  noise: number;
  /** Of a sound joint's offset, in radians, and of its gain. */
  bias: number;
  gain: number;
  /** Of a link's length, as a share of it. */
  stretch: number;
  /** Of the smooth error in position that no parameter explains, in metres. */
  residual: number;
  /** Of the tip's wandering from one trial to the next, in metres. */
  drift: number;
  /** The arm is so far from its model that something other than a joint fault must be wrong. */
  strange: boolean;
}

function conditionsOf({ geometry, settings }: Pick<Task, 'geometry' | 'settings'>): Condition[] {
  const length = armLength(geometry);
  const noise = settings.expectedNoise;
  const bias = radians(settings.expectedBias);
  const usual = { noise, bias, gain: 0.005, stretch: 0.005, residual: 0.002 * length, drift: 0, strange: false };
  const worn = { ...usual, bias: 2 * bias, gain: 0.05, stretch: 0.05, residual: 0.02 * length, strange: true };
  return [
    { ...usual, probability: 0.6 },
    { ...usual, probability: 0.1, noise: noise / 10, residual: usual.residual / 4 },
    { ...usual, probability: 0.1, noise: noise * 2.5 },
    { ...worn, probability: 0.12 },
    { ...worn, probability: 0.06, bias: bias + radians(8), gain: 0.25, stretch: 0.15, residual: 0.06 * length },
    { ...worn, probability: 0.002, bias: radians(30), gain: 0.8, stretch: 0.2, residual: 0.15 * length },
    { ...worn, probability: 0.005, noise: noise * 6 },
    { ...usual, probability: 0.01, residual: worn.residual, drift: 0.01 * length, strange: true },
  ];
}

/** A mode for each joint and a condition, as indices. */
export interface Hypothesis {
  modes: readonly number[];
  condition: number;
}

/** The chance that an arm has 0, 1, 2, … faulty joints; each further one is a fifth as likely. */
const FAULT_COUNTS = [0.15, 0.4, 0.28, 0.14];

/** The chance that one cause, such as the power supply or a wrong sign, has put the joints in one particular mode. */
const COMMON_CAUSE = 3e-3;

/** What is believed of an arm before any trial. */
export class Priors {
  readonly conditions: readonly Condition[];
  readonly links: readonly number[];
  /** The log probability of one particular set of `k` faulty joints. */
  private readonly logOfSet: number[] = [];

  constructor(task: Pick<Task, 'geometry' | 'settings'>) {
    this.conditions = conditionsOf(task);
    this.links = task.geometry.links;
    const joints = this.links.length;
    for (let count = 0, sets = 1; count <= joints; sets *= (joints - count) / (count + 1), count++) {
      const listed = Math.min(count, FAULT_COUNTS.length - 1);
      this.logOfSet.push(Math.log((FAULT_COUNTS[listed] * 0.2 ** (count - listed)) / sets));
    }
  }

  logProbability({ modes, condition }: Hypothesis): number {
    let logFaults = this.logOfExceptions(modes, SOUND);
    if (modes.length > 3 && modes.indexOf(SOUND) === modes.lastIndexOf(SOUND)) {
      for (const common of [modes[0], modes[modes.length >> 1], modes[modes.length - 1]]) {
        logFaults = Math.max(logFaults, Math.log(COMMON_CAUSE) + this.logOfExceptions(modes, common));
      }
    }
    return logFaults + Math.log(this.conditions[condition].probability);
  }

  /** Writes the Gaussian prior of the parameters, in the order of `ArmModel.parameters`. */
  parameters({ modes, condition }: Hypothesis, mean: Float64Array, spread: Float64Array): void {
    const { bias, gain, stretch } = this.conditions[condition];
    for (let joint = 0; joint < modes.length; joint++) {
      const mode = MODES[modes[joint]];
      mean[3 * joint] = 0;
      spread[3 * joint] = mode.offsetSpread || bias;
      mean[3 * joint + 1] = mode.gain;
      spread[3 * joint + 1] = mode.gainSpread || gain;
      mean[3 * joint + 2] = this.links[joint];
      spread[3 * joint + 2] = stretch * this.links[joint];
    }
  }

  /** That just these joints are not in the `common` mode, and are in the modes that they are. */
  private logOfExceptions(modes: readonly number[], common: number): number {
    let count = 0;
    let shares = 1;
    for (const mode of modes) {
      if (mode === common) continue;
      count++;
      shares *= MODES[mode].share;
    }
    return this.logOfSet[count] + Math.log(shares);
  }
}
