import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { radians } from '../../../base/plane.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { servosOnly } from '../../../hal/partial-rigs.ts';
import { loadRigFile } from '../../../hal/rig-file.ts';
import { checkJog, jog, startingPose } from '../../setup/jog.ts';
import { decimal, integer } from '../arguments.ts';
import { note, printResult } from '../output.ts';
import { addRigOptions, prompt, type RigFlags, withRig } from '../rig-session.ts';
import { angle, requireRig } from '../setup/arguments.ts';
import { energise, jogByHand, onTerminal } from '../setup/dialogue.ts';

interface Flags extends RigFlags {
  joint: number;
  to?: number;
  by?: number;
  hold?: number;
}

/** Seconds: long enough to look at a joint before it goes back to rest. */
const USUAL_HOLD = 2;
const MAX_HOLD = 3600;

export function define(command: Command): void {
  addRigOptions(command, 'a rig file, or a built-in rig')
    .requiredOption('--joint <n>', 'which, counted from 0 at the base', integer)
    .option('--to <degrees>', 'an angle from straight, clockwise from above', angle)
    .addOption(new Option('--by <degrees>', 'a turn from where it is').argParser(angle).conflicts('to'))
    .option('--hold <seconds>', 'how long to stay (default, if the arm then parks: 2, or until Enter)', decimal)
    .action(async ({ rig: source, joint, to, by, hold }: Flags) => {
      const byHand = to === undefined && by === undefined;
      if (byHand && !onTerminal()) throw new LimberError('bad-input', 'Say where to, with --to or --by.');
      if (hold !== undefined && !(hold >= 0 && hold <= MAX_HOLD)) {
        throw new LimberError('bad-input', `Expected --hold from 0 to ${MAX_HOLD} seconds, found ${hold}.`);
      }
      const file = await loadRigFile(requireRig(source));

      const result = await withRig(command, servosOnly(file), async (session) => {
        const { rig, signal } = session;
        const goalFrom = (pose: Angles): number => (to === undefined ? pose[joint] + radians(by ?? 0) : radians(to));
        await checkJog(rig, joint, goalFrom(startingPose(rig)));
        await energise(session, rig.parts.calibrated);
        const parks = !rig.parts.servos.abilities.feedback;
        const lease = rig.claim('jog');
        try {
          if (byHand) {
            note('Type degrees, such as 5 (clockwise from above) or -2. An empty line ends.');
            return { ...(await jogByHand(session, lease, joint)), parks };
          }
          const position = await jog(rig, lease, joint, goalFrom(lease.command), signal);
          const holding = `Holding joint ${joint} at ${position.degrees}°`;
          const seconds = hold ?? (parks ? USUAL_HOLD : 0);
          if (hold === undefined && parks && onTerminal()) await prompt(`${holding}. Enter parks the arm. `, signal);
          else if (seconds > 0) {
            note(`${holding} for ${seconds} s.`);
            await sleep(1000 * seconds, undefined, { signal });
          }
          lease.signal.throwIfAborted();
          return { ...position, parks };
        } finally {
          lease.release();
        }
      });
      printResult(command, result, ({ degrees, servoDegrees, parks }) =>
        [
          `Joint ${joint} went to ${degrees}°, with its servo at ${servoDegrees}°.`,
          parks ? 'The arm then went back to rest.' : 'It stays there, with torque off.',
        ].join(' '),
      );
    });
}
