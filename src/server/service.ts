import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { LimberError } from '../../base/errors.ts';
import { Store } from '../runs/store.ts';
import { Archives } from './archives.ts';
import { Campaigns } from './campaigns.ts';
import type { Context } from './context.ts';
import { EventLog } from './events.ts';
import { Runs } from './runs.ts';
import { type RigChoice, Station } from './station.ts';
import { Strategist } from './strategist.ts';
import { ManualTrials } from './trials.ts';
import type { Clerk } from './workers/clerk.ts';
import { LastingWorker } from './workers/lasting.ts';

export interface ServiceOptions {
  dataDir: string;
  /** The first is active at the start. */
  rigs: readonly RigChoice[];
  log: Logger;
}

/** All that the service does, with no HTTP in it. */
export class Service implements Context {
  readonly dataDir: string;
  readonly log: Logger;
  readonly store: Store;
  readonly events = new EventLog();
  readonly archives: Archives;
  readonly station: Station;
  readonly trials: ManualTrials;
  readonly runs: Runs;
  readonly campaigns: Campaigns;
  readonly clerk = new LastingWorker<Clerk>('src/server/workers/clerk');
  private readonly strategist = new Strategist();

  /** Opens the store and connects to the first rig. Nothing moves. */
  static async open(options: ServiceOptions): Promise<Service> {
    const names = options.rigs.map(({ file }) => file.name);
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (twice) throw new LimberError('bad-input', `Two rigs are named "${twice}". Give each file its own \`name\`.`);
    const service = new Service(options);
    try {
      await service.station.open();
      return service;
    } catch (error) {
      await service.close();
      throw error;
    }
  }

  private constructor({ dataDir, rigs, log }: ServiceOptions) {
    this.dataDir = dataDir;
    this.log = log;
    this.store = new Store(dataDir);
    this.archives = new Archives(this);
    this.station = new Station(this, this.archives, rigs);
    this.trials = new ManualTrials(this, this.station);
    this.runs = new Runs(this, this.station, this.strategist);
    this.campaigns = new Campaigns(this, this.station, this.archives, this.strategist);
  }

  /** The emergency stop. Resolves once whatever had the arm has let go of it, and true if the device confirmed. */
  async stop(reason = 'The emergency stop was pressed.'): Promise<boolean> {
    const [confirmed] = await Promise.all([this.station.stop(reason), this.ended(reason)]);
    return confirmed;
  }

  async disable(): Promise<void> {
    await Promise.all([this.station.rig.disable(), this.ended('The rig was disabled.')]);
  }

  /** Halts the arm for good and turns its torque off. What was under way stores its end, and answers its request. */
  async halt(): Promise<void> {
    await this.station.close();
    await this.ended('The service was shut down.');
    await nextTurn();
  }

  async close(): Promise<void> {
    await this.halt();
    await Promise.all([this.strategist.close(), this.clerk.close(), this.archives.close()]);
    this.store.close();
  }

  /** Waits for what has the arm now. Only for use once its lease is void. */
  private ended(reason: string): Promise<unknown> {
    const campaignEnded = this.campaigns.interrupt(new LimberError('stopped', reason));
    return Promise.all([this.trials.ended, this.runs.ended, campaignEnded]);
  }
}
