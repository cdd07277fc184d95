import { LimberError, messageOf } from '../../base/errors.ts';
import { assembleRig, type Bench, startsEnabled } from '../../hal/open-rig.ts';
import type { Rig } from '../../hal/rig.ts';
import type { RigFile } from '../../hal/rig-file.ts';
import type { Health, RigStatus } from '../api/rig.ts';
import type { Archives } from './archives.ts';
import type { Context } from './context.ts';
import { healthOf, packetOf, poseOf, statusOf } from './rig-views.ts';
import type { LoadedArchive } from './workers/librarian.ts';

const POSE_MS = 40;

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
}

/** The rigs that the service was given, of which one is active. It tells the event log what that one does. */
export class Station {
  private active!: Active;
  private switching?: Promise<void>;
  private closing?: Promise<void>;
  private stopConfirmed?: boolean;
  private announcing = false;
  private announced = { status: '', state: '', pose: '' };
  private poseTicker?: NodeJS.Timeout;

  constructor(
    private readonly context: Context,
    private readonly archives: Archives,
    private readonly choices: readonly RigChoice[],
  ) {}

  /** The rig, to be used at once: it must not be kept across a wait without a lease. */
  get rig(): Rig {
    if (this.closing) throw new LimberError('stopped', 'The service is shutting down.');
    if (this.switching) throw new LimberError('busy', 'The arm is busy: switching rigs.');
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
  async open(): Promise<void> {
    await this.activate(this.choices[0]);
    this.poseTicker = setInterval(() => this.announcePose(), POSE_MS);
  }

  status(): RigStatus {
    const { rig, file, readyArchive } = this.active;
    return {
      ...statusOf(rig, file),
      rigs: this.choices.map(({ file }) => file.name),
      stopConfirmed: rig.state === 'stopped' ? this.stopConfirmed : undefined,
      archive: readyArchive ?? null,
    };
  }

  health(): Promise<Health> {
    return healthOf(this.active.rig);
  }

  /** The archive with this id, or else the rig's default, once it is known to fit the arm. */
  async archive(id?: string): Promise<LoadedArchive> {
    const { active, archives } = this;
    const { geometry } = active.rig;
    const loaded = await archives.fitting(id ?? active.archive ?? (await archives.defaultFor(geometry)), geometry);
    if (id === undefined && active.readyArchive !== loaded.info.id) {
      active.readyArchive = loaded.info.id;
      this.announce();
    }
    return loaded;
  }

  /** Resolves true only if the device confirmed. Nothing may come before the rig's own stop. */
  async stop(reason: string): Promise<boolean> {
    this.stopConfirmed = undefined;
    const confirmed = await this.active.rig.stop(reason);
    this.stopConfirmed = confirmed;
    this.announce();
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
    clearInterval(this.poseTicker);
    this.closing ??= Promise.allSettled([this.switching]).then(() => this.active?.rig.close());
    return this.closing;
  }

  /** The rig before is closed first, since two rig files may describe one arm. Its stop is handed on. */
  private async activate({ file, archive }: RigChoice): Promise<void> {
    const before: Rig | undefined = this.active?.rig;
    await before?.close();
    const { rig, bench } = await assembleRig(file, { holder: 'limber serve' });
    if (before?.state === 'stopped') void rig.stop();
    this.active = { file, archive, rig, bench };
    this.watch(rig);
    try {
      await rig.connect();
      if (startsEnabled(file) && rig.state === 'disabled') await rig.enable();
    } catch (error) {
      // A latched fault is there for all to see, and a reset tries again. Another process's hold is no fault.
      if (!rig.fault && rig.state !== 'stopped') throw error;
    }
    this.announce();
    this.prepareArchive();
  }

  /** So that the first run need not wait. The geometry is settled only once the servos have answered. */
  private prepareArchive(): void {
    this.archive().catch((error) => {
      if (!this.closing) this.context.log.warn({ reason: messageOf(error) }, 'no default archive');
    });
  }

  private watch(rig: Rig): void {
    const { events, log } = this.context;
    rig.on('change', () => this.announce());
    rig.on('jam', (joint) => log.warn({ joint, owner: rig.owner }, 'joint jammed'));
    rig.on('packet', (packet) => {
      if (events.clients > 0) events.mention('packet', packetOf(packet));
      if (log.isLevelEnabled('trace')) log.trace(packetOf(packet), 'packet');
    });
  }

  /** Later, so that a stop goes out first and a burst of changes makes one event. */
  private announce(): void {
    if (this.announcing) return;
    this.announcing = true;
    setImmediate(() => {
      const { events, log } = this.context;
      this.announcing = false;
      const status = this.status();
      const text = JSON.stringify({ ...status, pose: null });
      if (text !== this.announced.status) events.publish('rig', status);
      const state = `rig ${status.name} is ${status.state === 'moving' ? 'ready' : status.state}`;
      if (state !== this.announced.state) log[status.fault ? 'error' : 'info'](status.fault ?? {}, state);
      this.announced = { ...this.announced, status: text, state };
    });
  }

  private announcePose(): void {
    const { events } = this.context;
    const pose = events.clients > 0 && poseOf(this.active.rig);
    if (!pose || String(pose.jointDegrees) === this.announced.pose) return;
    this.announced.pose = String(pose.jointDegrees);
    events.mention('pose', pose);
  }
}
