import { join } from 'node:path';
import { CampaignStore } from './store/campaigns.ts';
import { Database } from './store/database.ts';
import { Owners } from './store/owners.ts';
import { RunStore } from './store/runs.ts';

/** Every run, trial and campaign, in one SQLite file that several processes may share. Importing it loads SQLite. */
export class Store {
  readonly database: Database;
  readonly runs: RunStore;
  readonly campaigns: CampaignStore;
  private readonly owners: Owners;

  constructor(dataDir: string) {
    this.database = new Database(join(dataDir, 'limber.sqlite'));
    this.owners = new Owners(join(dataDir, 'owners'));
    this.runs = new RunStore(this.database, this.owners);
    this.campaigns = new CampaignStore(this.database, this.owners);
  }

  close(): void {
    this.database.close();
    this.owners.close();
  }
}
