import { LimberError } from '../../../base/errors.ts';
import type { Observation } from '../../adapt/strategy.ts';
import { canResume, type ManualTrial, type Run, type RunSummary, type Trial } from '../../api/runs.ts';
import { type Attempt, isTrial, observationsOf } from '../run.ts';
import type { Database } from './database.ts';
import type { Owners } from './owners.ts';
import { type Page, type PageRequest, readPage } from './page.ts';

interface RunRow {
  seq: number;
  owner: string | null;
  summary: string;
  setup: string;
}

export class RunStore {
  constructor(
    private readonly database: Database,
    private readonly owners: Owners,
  ) {}

  /** Commits a run's state, together with the attempts that are new or changed. It serves as a `Recorder`. */
  readonly save = (run: Run, ...attempts: (Attempt | undefined)[]): void => {
    const { database } = this;
    const { geometry, visible, settings, trials, refusals, ...rest } = run;
    const summary = JSON.stringify({ ...rest, trialCount: trials.length, refusalCount: refusals.length });
    const write = (owner: string | null): void => {
      if (database.run('UPDATE runs SET owner = ?, summary = ? WHERE id = ?', owner, summary, run.id) === 0) {
        const sql = 'INSERT INTO runs (id, owner, campaign, summary, setup) VALUES (?, ?, ?, ?, ?)';
        database.run(
          sql,
          run.id,
          owner,
          run.campaign ?? null,
          summary,
          JSON.stringify({ geometry, visible, settings }),
        );
      }
      for (const attempt of attempts) {
        if (!attempt) continue;
        if (isTrial(attempt)) this.writeTrial(attempt, run.id);
        else database.run('INSERT INTO refusals (run, body) VALUES (?, ?)', run.id, JSON.stringify(attempt));
      }
    };
    this.owners.saving(run, (owner) => database.transaction(() => write(owner)));
  };

  saveManualTrial(trial: ManualTrial): void {
    this.writeTrial(trial, null);
  }

  get(id: string): Run {
    return this.database.transaction(() => this.toRun(this.row(id)), 'DEFERRED');
  }

  /** A run's trial, with the id of its run, or a manual one. */
  getTrial(id: string): (Trial & { run: string }) | ManualTrial {
    const row = this.database.get<{ body: string; run: string | null }>(
      'SELECT body, run FROM trials WHERE id = ?',
      id,
    );
    if (!row) throw new LimberError('not-found', `There is no trial "${id}".`);
    return { ...JSON.parse(row.body), run: row.run ?? undefined };
  }

  /** The campaign `none` has the runs that belong to no campaign. */
  list({ campaign, ...page }: PageRequest & { campaign?: string }): Page<RunSummary> {
    const columns = 'SELECT seq, owner, summary FROM runs WHERE seq < ?1';
    return readPage<RunRow, RunSummary>(
      page,
      (before, count) =>
        campaign === undefined
          ? this.database.all(`${columns} ORDER BY seq DESC LIMIT ?2`, before, count)
          : this.database.all(
              `${columns} AND campaign IS nullif(?3, 'none') ORDER BY seq DESC LIMIT ?2`,
              before,
              count,
              campaign,
            ),
      (row) => this.toSummary(row),
    );
  }

  listManualTrials(page: PageRequest): Page<ManualTrial> {
    const sql = 'SELECT seq, body FROM trials WHERE run IS NULL AND seq < ? ORDER BY seq DESC LIMIT ?';
    return readPage<{ seq: number; body: string }, ManualTrial>(
      page,
      (before, count) => this.database.all(sql, before, count),
      ({ body }) => JSON.parse(body),
    );
  }

  /** What a run knew before its first trial: the observations of the runs that it continues from, as they stood then. */
  historyOf(run: Run): Observation[] {
    const history: Observation[][] = [];
    for (let heir = run; heir.continueFrom !== undefined; ) {
      const earlier = this.get(heir.continueFrom);
      const taken = heir.inherited === undefined ? undefined : heir.inherited - (earlier.inherited ?? 0);
      history.push(observationsOf(earlier).slice(0, taken));
      heir = earlier;
    }
    return history.reverse().flat();
  }

  /** The run, if it can be resumed and no living process has it. */
  resumable(id: string): Run {
    const run = this.get(id);
    if (this.owners.isHeld(id, this.row(id).owner))
      throw new LimberError('busy', `${id} is ${run.status} in a process that is still there.`);
    if (run.campaign) throw new LimberError('wrong-state', `${id} is part of ${run.campaign}. Resume that instead.`);
    if (!canResume(run)) throw new LimberError('wrong-state', `${id} is ${run.status}, so it cannot be resumed.`);
    return run;
  }

  /** Takes over a resumable run, and marks it `running`. */
  resume(id: string): Run {
    return this.database.transaction(() => {
      const resumed: Run = { ...this.resumable(id), status: 'running', reason: undefined, endedAt: undefined };
      this.save(resumed);
      return resumed;
    });
  }

  /** Lets go of a paused run, so that it stays `paused` when this process ends and any process may resume it. */
  leavePaused(run: Run): void {
    if (run.status === 'paused') this.database.run('UPDATE runs SET owner = NULL WHERE id = ?', run.id);
  }

  private writeTrial(trial: Trial, run: string | null): void {
    const sql =
      'INSERT INTO trials (id, run, body) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body';
    this.database.run(sql, trial.id, run, JSON.stringify(trial));
  }

  private row(id: string): RunRow {
    const row = this.database.get<RunRow>('SELECT seq, owner, summary, setup FROM runs WHERE id = ?', id);
    if (!row) throw new LimberError('not-found', `There is no run "${id}".`);
    return row;
  }

  private toSummary({ summary, owner }: RunRow): RunSummary {
    return this.owners.current<RunSummary>(JSON.parse(summary), owner);
  }

  private toRun(row: RunRow): Run {
    const { trialCount, refusalCount, ...summary } = this.toSummary(row);
    const bodies = (table: string): unknown[] =>
      this.database
        .all<{ body: string }>(`SELECT body FROM ${table} WHERE run = ? ORDER BY seq`, summary.id)
        .map(({ body }) => JSON.parse(body));
    return { ...summary, ...JSON.parse(row.setup), trials: bodies('trials'), refusals: bodies('refusals') };
  }
}
