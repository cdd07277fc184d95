import { randomBytes } from 'node:crypto';
import { messageOf } from '../../base/errors.ts';
import { degrees, distance, type Point } from '../../base/plane.ts';
import { formatDamage } from '../../hal/model/damage.ts';
import type { Geometry } from '../../hal/model/geometry.ts';
import { type Controller, tipPosition } from '../../hal/model/kinematics.ts';
import type { Lease } from '../../hal/rig/lease.ts';
import type { Trial } from '../api/runs.ts';

export interface TrialRequest {
  number: number;
  controller: Controller;
  target?: Point;
  geometry: Geometry;
  signal?: AbortSignal;
  /** Awaited with the intent before the arm moves, and again if the move is cut short. */
  record(trial: Trial): Promise<void> | void;
}

export function newId(kind: string): string {
  return `${kind}-${randomBytes(7).toString('hex')}`;
}

export function now(): string {
  return new Date().toISOString();
}

/** Executes one controller, and returns the result for the caller to record. Throws `refused` with nothing recorded. */
export async function performTrial(arm: Lease, request: TrialRequest): Promise<Trial> {
  const { number, controller, target, geometry, signal, record } = request;
  const intent: Trial = {
    id: newId('trial'),
    number,
    controller: [...controller],
    position: null,
    distance: null,
    missing: 'The trial has not finished.',
    unfinished: true,
    damage: '',
    startedAt: now(),
  };
  let begun = false;
  try {
    const { sent, position, spread, missing, jams, truth } = await arm.execute(controller, {
      signal,
      beforeMove: async (damage) => {
        intent.damage = formatDamage(damage);
        await record(intent);
        begun = true;
      },
    });
    return {
      ...intent,
      position,
      distance: position && target ? distance(position, target) : null,
      missing,
      unfinished: undefined,
      spread,
      sentDegrees: sent.map(degrees),
      jams: jams.length > 0 ? jams.map(({ joint, angle }) => ({ joint, degrees: degrees(angle) })) : undefined,
      truth: truth && { position: tipPosition(geometry, truth), jointDegrees: truth.map(degrees) },
      endedAt: now(),
    };
  } catch (error) {
    if (begun) await record({ ...intent, missing: `The trial was cut short: ${messageOf(error)}`, endedAt: now() });
    throw error;
  }
}
