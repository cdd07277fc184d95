import { expect, onTestFinished, test } from 'vitest';
import { radians } from '../../../../base/plane.ts';
import { BUILT_IN_RIGS } from '../../../../hal/built-in-rigs.ts';
import { assembleRig } from '../../../../hal/open-rig.ts';
import { describeRig } from '../../../../hal/rig-file.ts';
import { STRAIGHT } from '../bench.ts';
import { recoveryContract } from '../recovery-contract.ts';
import { DRIVERS } from './subject.ts';

for (const driver of DRIVERS) recoveryContract(`mock-${driver}`, { speed: 360 });

test.each(['dynamixel2', 'feetech'])(
  "%s: a joint whose range crosses the encoder's wrap never goes round",
  async (driver) => {
    const joints = STRAIGHT.map((_, joint) => ({ zero: joint === 1 ? 170 : 0 }));
    const { rig, bench } = await assembleRig(describeRig({ ...BUILT_IN_RIGS[`mock-${driver}`], joints }));
    onTestFinished(() => rig.close());
    const moveJoint = async (degrees) => {
      await rig.enable();
      const lease = rig.claim('test');
      await lease.moveTo(STRAIGHT.with(1, radians(degrees))).finally(lease.release);
    };
    await rig.connect();
    await moveJoint(-20);
    await expect(moveJoint(20)).rejects.toMatchObject({ code: 'refused' });
    expect(bench.arm.jointAngles()[1]).toBeCloseTo(radians(-20), 2);

    await rig.disable();
    bench.arm.turn(1, radians(190));
    await expect(moveJoint(0)).rejects.toThrow(/wrap/);
    expect(bench.arm.jointAngles()[1]).toBeCloseTo(radians(20), 2);
  },
);
