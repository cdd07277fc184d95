import { radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { calibrationOf, toShaft } from '../rig/calibration.ts';
import type { RigFile } from '../rig-file.ts';
import { VirtualArm } from './arm.ts';
import type { VirtualDevice } from './wire.ts';

/** The physical arm that a rig file's simulated or virtual devices share. `seed` draws a simulated arm's bias. */
export function virtualArmOf({ settings, joints, geometry }: RigFile, seed = 0): VirtualArm {
  const random = new Random(seed, 'joint bias');
  const bias = settings.servos.driver === 'sim' ? radians(settings.servos.bias) : 0;
  const truths = settings.virtual?.joints;
  const mountings = joints.map((believed, joint) => {
    const { zero, scale } = calibrationOf(truths?.[joint] ?? believed);
    return { servo: truths?.[joint].servo ?? joint, zero: zero + random.normal(bias), scale };
  });
  const arm = new VirtualArm(geometry, mountings);
  for (const [joint, mounting] of mountings.entries()) {
    const { rest, fixedAt } = joints[joint];
    arm.turn(mounting.servo, toShaft(mounting, radians(fixedAt ?? truths?.[joint].start ?? rest)));
    if (truths?.[joint].jammed || fixedAt !== undefined) arm.jammed.add(mounting.servo);
  }
  return arm;
}

/** The device that a rig file's servo driver expects on its port; undefined if that driver uses no port. */
export async function virtualServosOf({ settings }: RigFile, arm: VirtualArm): Promise<VirtualDevice | undefined> {
  const { servos, virtual } = settings;
  switch (servos.driver) {
    case 'sim':
      return undefined;
    case 'line':
      return new (await import('./line-board.ts')).VirtualLineBoard(arm, { feedback: virtual?.feedback ?? true });
    case 'firmata':
      return new (await import('./firmata-board.ts')).VirtualFirmataBoard(arm, servos);
    default:
      return new (await import('./bus/bus.ts')).VirtualBus(arm, servos);
  }
}
