import { armLength } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import type { Measurement } from './arm-model.ts';
import { type Fit, Fitter } from './fit.ts';
import { MODES, type Priors, SOUND } from './priors.ts';
import { searchHypotheses } from './search.ts';

/** One account of the readings so far: which were wild, and when the damage last changed. */
export interface Account {
  /** Holds the readings that this account takes to describe the arm as it is now. */
  fitter: Fitter;
  /** Best first. */
  fits: Fit[];
  /** The log probability of all the rest: the readings set aside, and setting them aside. */
  logRest: number;
  /** The number of the first observation of the present damage. */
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
const BUDGET = 4e6;

function logSum(logs: readonly number[]): number {
  const most = logs.reduce((a, b) => Math.max(a, b), -Infinity);
  return most + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - most), 0));
}

function logWeightOf({ fits, logRest }: Account): number {
  return logRest + logSum(fits.map(({ logWeight }) => logWeight));
}

/** With no reading there is nothing to search by: no fault or one, and pairs of faults stand in for all the rest. */
export function firstAccount(priors: Priors, since: number): Account {
  const fitter = new Fitter(priors, []);
  const sound = priors.links.map(() => SOUND);
  const singles = sound.flatMap((_, joint) => [...MODES.keys()].slice(1).map((mode) => sound.with(joint, mode)));
  const fits = [
    ...priors.conditions.map((_, condition) => fitter.fit({ modes: sound, condition })),
    ...singles.map((modes) => fitter.fit({ modes, condition: 0 })),
  ];
  return { fitter, fits, logRest: 0, since };
}

/** Each account branches three ways: the reading is right, it is wild, or it is the first after a change of damage. */
export function branch(accounts: readonly Account[], reading: Measurement, index: number, task: Task): Account[] {
  const { wildRate, changeRate, effort } = task.settings;
  const { priors } = accounts[0].fitter;
  const area = (2 * armLength(task.geometry)) ** 2;
  const before = logSum(accounts.map(logWeightOf));
  const trust = (account: Account, share: number): Account => {
    const fitter = new Fitter(priors, [...account.fitter.measurements, reading]);
    return { ...account, fitter, fits: searchHypotheses(fitter, account.fits, BUDGET * effort * share) };
  };

  const branches = accounts.map((account) => ({ ...account, logRest: account.logRest + Math.log(wildRate / area) }));
  let best = logWeightOf(branches[0]);
  /** `density` is about the most that the account could give to the reading; the work goes to those that could win. */
  const consider = (account: Account, logWeight: number, density: number): void => {
    const hope = logWeight + Math.log(density / area) - best;
    if (hope < -NEGLIGIBLE / 2) return;
    const first = branches.length === accounts.length;
    const next = trust(account, first ? 1 : hope > 2 ? 0.4 : 0.1);
    if (next.fits.length === 0) return;
    branches.push(next);
    best = Math.max(best, logWeightOf(next));
  };
  for (const account of accounts) {
    consider(account, logWeightOf(account), [30, 1000, 5000][account.fitter.measurements.length] ?? 20_000);
  }
  if (accounts.some(({ fitter }) => fitter.measurements.length > 0)) {
    const logRest = before + Math.log(changeRate);
    consider({ ...firstAccount(priors, index), logRest }, logRest, 30);
  }
  return branches
    .map((account) => ({ account, logWeight: logWeightOf(account) }))
    .filter(({ logWeight }) => logWeight > best - NEGLIGIBLE)
    .sort((a, b) => b.logWeight - a.logWeight)
    .slice(0, MAX_ACCOUNTS)
    .map(({ account }) => account);
}

/** Every hypothesis of every account, likeliest first. */
export function explanations(accounts: readonly Account[]): Explanation[] {
  const total = logSum(accounts.map(logWeightOf));
  return accounts
    .flatMap((account) =>
      account.fits.map((fit) => ({ account, fit, probability: Math.exp(account.logRest + fit.logWeight - total) })),
    )
    .sort((a, b) => b.probability - a.probability);
}
