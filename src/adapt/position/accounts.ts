import { armLength } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import type { Measurement } from './arm-model.ts';
import { type Fit, Fitter } from './fit.ts';
import { MODES, type Priors, SOUND, USUAL } from './priors.ts';
import { searchHypotheses } from './search.ts';

/** One account of the readings so far: which were wild, and when the damage last changed. */
export interface Account {
  /** Holds the readings that this account takes to describe the arm as it is now. */
  fitter: Fitter;
  /** Best first. */
  fits: Fit[];
  /** The log probability of all the rest: the readings set aside, and setting them aside. */
  logRest: number;
  /** With that of all its hypotheses. */
  logWeight: number;
  /** How many readings came before the present damage. */
  since: number;
}

/** A hypothesis within an account. */
export interface Explanation {
  account: Account;
  fit: Fit;
  probability: number;
}

const MAX_ACCOUNTS = 5;
/** How far below the best log weight an account is dropped. */
const NEGLIGIBLE = 8;
/** The work that one reading may cost, in `Fitter.work`. */
const BUDGET = 5e6;
/**
 * About the most that an account with 0, 1, 2 or more readings can raise the density of the next one over that of a wild
 * reading. It tells which accounts could still win, and so are worth the work.
 */
const SHARPEST = [30, 1000, 5000, 20_000];

function logSum(logs: readonly number[]): number {
  const most = logs.reduce((a, b) => Math.max(a, b), -Infinity);
  return most + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - most), 0));
}

function accountOf(parts: Omit<Account, 'logWeight'>): Account {
  return { ...parts, logWeight: parts.logRest + logSum(parts.fits.map(({ logWeight }) => logWeight)) };
}

/** Before any reading, no fault or a single one stands in for all hypotheses. */
export function firstAccount(priors: Priors, since: number, logRest = 0): Account {
  const fitter = new Fitter(priors, []);
  const sound = priors.links.map(() => SOUND);
  const singles = sound.flatMap((_, joint) => [...MODES.keys()].slice(1).map((mode) => sound.with(joint, mode)));
  const fits = [
    ...priors.conditions.map((_, condition) => fitter.fit({ modes: sound, condition })),
    ...singles.map((modes) => fitter.fit({ modes, condition: USUAL })),
  ];
  return accountOf({ fitter, fits, logRest, since });
}

/** The accounts branch three ways: the reading is wild, it is right, or it is the first after a change of damage. */
export function branch(accounts: readonly Account[], reading: Measurement, index: number, task: Task): Account[] {
  const { wildRate, changeRate, effort } = task.settings;
  const { priors } = accounts[0].fitter;
  const area = (2 * armLength(task.geometry)) ** 2;
  const branches = accounts.map((account) =>
    accountOf({ ...account, logRest: account.logRest + Math.log(wildRate / area) }),
  );
  let best = branches[0].logWeight;

  const parents = [...accounts];
  if (accounts.some(({ fitter }) => fitter.measurements.length > 0)) {
    parents.push(
      firstAccount(priors, index, logSum(accounts.map(({ logWeight }) => logWeight)) + Math.log(changeRate)),
    );
  }
  for (const parent of parents) {
    const { measurements } = parent.fitter;
    const hope = parent.logWeight + Math.log(SHARPEST[Math.min(measurements.length, 3)] / area) - best;
    if (hope < -NEGLIGIBLE / 2) continue;
    const share = parent === parents[0] ? 1 : hope > 2 ? 0.4 : 0.1;
    const fitter = new Fitter(priors, [...measurements, reading]);
    const fits = searchHypotheses(fitter, parent.fits, BUDGET * effort * share);
    if (fits.length === 0) continue;
    const trusting = accountOf({ ...parent, fitter, fits });
    branches.push(trusting);
    best = Math.max(best, trusting.logWeight);
  }
  return branches
    .filter(({ logWeight }) => logWeight >= best - NEGLIGIBLE)
    .sort((a, b) => b.logWeight - a.logWeight)
    .slice(0, MAX_ACCOUNTS);
}

/** Every hypothesis of every account, likeliest first. */
export function explanations(accounts: readonly Account[]): Explanation[] {
  const total = logSum(accounts.map(({ logWeight }) => logWeight));
  return accounts
    .flatMap((account) =>
      account.fits.map((fit) => ({ account, fit, probability: Math.exp(account.logRest + fit.logWeight - total) })),
    )
    .sort((a, b) => b.probability - a.probability);
}
