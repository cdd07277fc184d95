import type { Rig } from '../../hal/rig.ts';
import type { RigStatus } from '../api/rig.ts';
import type { Context } from './context.ts';
import { packetOf, poseOf } from './rig-views.ts';

const POSE_MS = 40;

/** Tells event clients and the log what the active rig does. */
export class RigNews {
  private due = false;
  private readonly last = { event: '', line: '', pose: '' };
  private poseTicker?: NodeJS.Timeout;

  constructor(
    private readonly context: Context,
    private readonly status: () => RigStatus,
  ) {}

  /** Follows this rig in place of the one before. */
  watch(rig: Rig): void {
    const { events, log } = this.context;
    this.close();
    this.poseTicker = setInterval(() => events.clients > 0 && this.mentionPose(rig), POSE_MS);
    rig.on('change', () => this.changed());
    rig.on('jam', (joint) => log.warn({ joint, owner: rig.owner }, 'joint jammed'));
    rig.on('packet', (packet) => {
      if (events.clients > 0) events.mention('packet', packetOf(packet));
      if (log.isLevelEnabled('trace')) log.trace(packetOf(packet), 'packet');
    });
  }

  /** The status is told later, so that a stop goes out first and a burst of changes makes one event. */
  changed(): void {
    if (this.due) return;
    this.due = true;
    setImmediate(() => {
      this.due = false;
      this.publish(this.status());
    });
  }

  close(): void {
    clearInterval(this.poseTicker);
  }

  private publish(status: RigStatus): void {
    const { events, log } = this.context;
    const { name, state, damage, fault } = status;
    if (this.isNew('event', JSON.stringify({ ...status, pose: null }))) events.publish('rig', status);
    const line = `rig ${state === 'moving' ? 'ready' : state}`;
    if (this.isNew('line', line + name + damage)) log[fault ? 'error' : 'info']({ rig: name, damage, fault }, line);
  }

  private mentionPose(rig: Rig): void {
    const pose = poseOf(rig);
    if (pose && this.isNew('pose', String(pose.jointDegrees))) this.context.events.mention('pose', pose);
  }

  private isNew(kind: keyof typeof this.last, text: string): boolean {
    const before = this.last[kind];
    this.last[kind] = text;
    return text !== before;
  }
}
