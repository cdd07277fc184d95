import type { CampaignSummary } from './campaigns.ts';
import type { Job } from './jobs.ts';
import type { Pose, RigStatus } from './rig.ts';
import type { Refusal, RunSummary, Trial } from './runs.ts';

export const HEARTBEAT_MS = 1000;

/** The server-sent events of `GET /api/events`: each `event:` name, and its `data:` as JSON. */
export interface Events {
  /** On connecting, and whenever anything but the pose changes. */
  rig: RigStatus;
  /** Up to 25 times a second, while it changes. */
  pose: Pose;
  /** A run began, made a trial or changed its status. */
  run: RunSummary;
  /** A finished trial, once it is stored. A manual trial has no `run`. */
  trial: Trial & { run?: string };
  refusal: Refusal & { run: string };
  job: Job;
  campaign: CampaignSummary;
  /** Only with `?packets=true`. A binary frame is in hexadecimal. */
  packet: { device: 'servos' | 'tracker'; direction: 'sent' | 'received'; frame: string; at: string };
  heartbeat: { at: string };
  /** Events were missed that are no longer kept: fetch afresh whatever you show. */
  resync: Record<string, never>;
}

export type EventName = keyof Events;
