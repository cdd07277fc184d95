// A rig as the API shows it: plain data, in degrees.
import { degrees } from '../../base/plane.ts';
import { formatDamage } from '../../hal/model/damage.ts';
import { tipPosition } from '../../hal/model/kinematics.ts';
import { roomWarnings } from '../../hal/model/room.ts';
import type { Packet } from '../../hal/rig/devices.ts';
import type { Rig } from '../../hal/rig.ts';
import type { RigFile } from '../../hal/rig-file.ts';
import type { Events } from '../api/events.ts';
import type { Pose, RigStatus } from '../api/rig.ts';
import { now } from '../runs/trial.ts';

export function poseOf(rig: Rig): Pose | null {
  const angles = rig.pose();
  return angles && { jointDegrees: angles.map(degrees), tip: tipPosition(rig.parts.geometry, angles) };
}

export function statusOf(rig: Rig, { settings }: RigFile): Omit<RigStatus, 'rigs' | 'archive'> {
  const { state, fault, owner, damage, geometry } = rig;
  const { name, rest, servos, unattended } = rig.parts;
  const listed = (angles: ReadonlyMap<number, number>): RigStatus['jams'] =>
    Array.from(angles, ([joint, angle]) => ({ joint, degrees: degrees(angle) }));
  return {
    name,
    state,
    fault: fault && { code: fault.code, detail: fault.message },
    owner: owner ?? null,
    run: owner?.startsWith('run-') ? owner : null,
    damage: formatDamage(damage),
    warnings: roomWarnings(damage, geometry),
    jams: listed(rig.jams),
    fixed: listed(rig.fixed),
    pose: poseOf(rig),
    geometry,
    restDegrees: rest.map(degrees),
    needsRestPose: !servos.abilities.feedback && !unattended,
    abilities: servos.abilities,
    drivers: { servos: settings.servos.driver, tracker: settings.tracker.driver },
  };
}

export function packetOf({ device, direction, frame }: Packet): Events['packet'] {
  return {
    device,
    direction,
    frame: typeof frame === 'string' ? frame : Buffer.from(frame).toString('hex'),
    at: now(),
  };
}
