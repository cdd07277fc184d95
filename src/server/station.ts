import { LimberError, messageOf } from '../../base/errors.ts';
import { assembleRig, type Bench, startsEnabled } from '../../hal/open-rig.ts';
import type { Rig } from '../../hal/rig.ts';
import type { RigFile } from '../../hal/rig-file.ts';
import type { RigStatus } from '../api/rig.ts';
import type { Archives } from './archives.ts';
import type { Context } from './context.ts';
import { RigNews } from './rig-news.ts';
import { statusOf } from './rig-views.ts';
import type { LoadedArchive } from './workers/librarian.ts';

export interface RigChoice {
  file: RigFile;
  /** The id of its default archive. Without one, an archive is built for its geometry. */
  archive?: string;
}

interface Active extends RigChoice {
  rig: Rig;
  bench: Bench;
  /** The id of its default archive, once there is one. */
  readyArchive?: string;
  stopConfirmed?: boolean;
}

/** The rigs that the service was given, of which one is active. */
export class Station {
  /** How many stops there have been. */
  stops = 0;
  private active!: Active;
  private switching?: Promise<void>;
  private closing?: Promise<void>;
  private readonly news: RigNews;

  constructor(
    private readonly context: Context,
    private readonly archives: Archives,
    private readonly choices: readonly RigChoice[],
  ) {
    this.news = new RigNews(context, () => this.status());
  }

  /** The rig, to be used at once: it must not be kept across a wait without a lease. */
  get rig(): Rig {
    if (this.closing) throw new LimberError('stopped', 'The service is shutting down.');
    if (this.switching) throw new LimberError('busy', 'The arm is busy: switching rigs.');
    return this.active.rig;
  }

  /** The rig, only to look at; this works during a switch too. */
  get watched(): Pick<Rig, 'health' | 'fault' | 'state' | 'parts'> {
    return this.active.rig;
  }

  get file(): RigFile {
    return this.active.file;
  }

  /** The virtual devices behind a rig that has them. */
  get bench(): Bench {
    return this.active.bench;
  }

  /** Connects to the first rig. Hardware that is missing leaves it `faulted`. */
  open(): Promise<void> {
    return this.activate(this.choices[0]);
  }

  status(): RigStatus {
    const { rig, file, readyArchive, stopConfirmed } = this.active;
    return {
      ...statusOf(rig, file),
      rigs: this.choices.map(({ file }) => file.name),
      stopConfirmed: rig.state === 'stopped' ? stopConfirmed : undefined,
      archive: readyArchive ?? null,
    };
  }

  /** The archive with this id, or else the rig's default, once it is known to fit the arm. */
  async archive(id?: string): Promise<LoadedArchive> {
    const { active, archives } = this;
    const { geometry } = active.rig;
    const loaded = await archives.fitting(id ?? active.archive ?? (await archives.defaultFor(geometry)), geometry);
    if (id === undefined && active.readyArchive !== loaded.info.id) {
      active.readyArchive = loaded.info.id;
      this.news.changed();
    }
    return loaded;
  }

  /** Resolves true only if the device confirmed. Nothing may come before the rig's own stop. */
  async stop(reason: string): Promise<boolean> {
    const { active } = this;
    this.stops++;
    active.stopConfirmed = undefined;
    const confirmed = await active.rig.stop(reason);
    active.stopConfirmed = confirmed;
    this.news.changed();
    return confirmed;
  }

  async reset(): Promise<void> {
    await this.rig.reset();
    this.prepareArchive();
  }

  async switchTo(name: string): Promise<void> {
    const choice = this.choices.find(({ file }) => file.name === name);
    if (!choice) {
      const names = this.status().rigs.join(', ');
      throw new LimberError('not-found', `There is no rig "${name}". The service was started with ${names}.`);
    }
    const { owner } = this.rig;
    const before = this.active;
    if (choice.file === before.file) return;
    if (owner) throw new LimberError('busy', `The arm is busy: ${owner}.`);
    this.switching = this.activate(choice).catch(async (error) => {
      await this.activate(before);
      throw error;
    });
    try {
      await this.switching;
    } finally {
      this.switching = undefined;
    }
  }

  close(): Promise<void> {
    this.closing ??= Promise.allSettled([this.switching]).then(() => {
      this.news.close();
      return this.active?.rig.close();
    });
    return this.closing;
  }

  /** The rig before is closed first, since two rig files may describe one arm. Its stop is handed on. */
  private async activate({ file, archive }: RigChoice): Promise<void> {
    const before: Rig | undefined = this.active?.rig;
    await before?.close();
    const { rig, bench } = await assembleRig(file, { holder: 'limber serve' });
    if (before?.state === 'stopped') void rig.stop();
    this.active = { file, archive, rig, bench };
    this.news.watch(rig);
    // A latched fault is there for all to see, and a reset tries again. Another process's hold on the port is no fault.
    await rig.connect().catch((error) => {
      if (!rig.fault) throw error;
    });
    if (startsEnabled(file)) {
      await rig.enable().catch((error) => {
        if (!rig.fault && rig.state !== 'stopped') throw error;
      });
    }
    this.news.changed();
    this.prepareArchive();
  }

  /** So that the first run need not wait. The geometry is settled only once the servos have answered. */
  private prepareArchive(): void {
    this.archive().catch((error) => {
      if (!this.closing) this.context.log.warn({ reason: messageOf(error) }, 'no default archive');
    });
  }
}
