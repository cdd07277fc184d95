import { LimberError } from '../../../base/errors.ts';
import type { Campaign, CampaignRow, CampaignSummary } from '../../api/campaigns.ts';
import type { Database } from './database.ts';
import type { Owners } from './owners.ts';
import { type Page, type PageRequest, readPage } from './page.ts';

interface Row {
  seq: number;
  owner: string | null;
  summary: string;
  plan: string;
}

export class CampaignStore {
  constructor(
    private readonly database: Database,
    private readonly owners: Owners,
  ) {}

  /** Commits a campaign's state, together with whatever `alongside` writes. */
  save(campaign: Campaign, alongside?: () => void): void {
    const { database } = this;
    const { geometry, damages, targets, settings, ...rest } = campaign;
    const write = (owner: string | null): void => {
      const summary = JSON.stringify(rest);
      if (database.run('UPDATE campaigns SET owner = ?, summary = ? WHERE id = ?', owner, summary, campaign.id) === 0) {
        const sql = 'INSERT INTO campaigns (id, owner, summary, plan) VALUES (?, ?, ?, ?)';
        database.run(sql, campaign.id, owner, summary, JSON.stringify({ geometry, damages, targets, settings }));
      }
      alongside?.();
    };
    this.owners.saving(campaign, (owner) => database.transaction(() => write(owner)));
  }

  addResult(campaign: string, cell: number, row: CampaignRow): void {
    this.database.run('INSERT INTO results VALUES (?, ?, ?)', campaign, cell, JSON.stringify(row));
  }

  get(id: string): Campaign {
    const row = this.row(id);
    return { ...this.toSummary(row), ...JSON.parse(row.plan) };
  }

  list(page: PageRequest): Page<CampaignSummary> {
    const sql = 'SELECT seq, owner, summary FROM campaigns WHERE seq < ? ORDER BY seq DESC LIMIT ?';
    return readPage<Row, CampaignSummary>(
      page,
      (before, count) => this.database.all(sql, before, count),
      (row) => this.toSummary(row),
    );
  }

  /** One row for each finished run, in the plan's order. */
  results(id: string): CampaignRow[] {
    return this.database
      .all<{ body: string }>('SELECT body FROM results WHERE campaign = ? ORDER BY cell', id)
      .map(({ body }) => JSON.parse(body));
  }

  finishedCells(id: string): Set<number> {
    return new Set(
      this.database.all<{ cell: number }>('SELECT cell FROM results WHERE campaign = ?', id).map(({ cell }) => cell),
    );
  }

  /** The campaign, if it is unfinished and no living process has it. */
  resumable(id: string): Campaign {
    const campaign = this.get(id);
    if (campaign.status === 'running') throw new LimberError('busy', `${id} is running already.`);
    if (campaign.status === 'finished')
      throw new LimberError('wrong-state', `${id} is finished, so it cannot be resumed.`);
    return campaign;
  }

  /** Takes over a resumable campaign, and marks it `running`. */
  resume(id: string): Campaign {
    return this.database.transaction(() => {
      const resumed: Campaign = { ...this.resumable(id), status: 'running', reason: undefined, endedAt: undefined };
      this.save(resumed);
      return resumed;
    });
  }

  private row(id: string): Row {
    const row = this.database.get<Row>('SELECT seq, owner, summary, plan FROM campaigns WHERE id = ?', id);
    if (!row) throw new LimberError('not-found', `There is no campaign "${id}".`);
    return row;
  }

  private toSummary({ summary, owner }: Row): CampaignSummary {
    return this.owners.current<CampaignSummary>(JSON.parse(summary), owner);
  }
}
