import { LimberError } from '../../base/errors.ts';

/** Throws `bad-input` unless an arm with this many joints has this one. */
export function checkJoint(joint: number, joints: number): void {
  if (Number.isInteger(joint) && joint >= 0 && joint < joints) return;
  throw new LimberError('bad-input', `There is no joint ${joint}; joints count from 0 at the base to ${joints - 1}.`);
}
