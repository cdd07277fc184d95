import { type Command, InvalidArgumentError } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { armLength } from '../../../hal/model/geometry.ts';
import { SERVO_DRIVERS, type ServoDriver } from '../../../hal/probe.ts';
import { describeRig } from '../../../hal/rig-file.ts';
import type { RigSettingsInput } from '../../../hal/rig-schema.ts';
import { listPorts } from '../../../hal/serial/ports.ts';
import { METRES_PER_UNIT } from '../../../hal/trackers/settings.ts';
import { centimetres } from '../../plots/words.ts';
import { checkNewRigFile, draftRig, type RigPlan, TRACKER_DRIVERS, writeRig } from '../../setup/init.ts';
import { decimal, integer } from '../arguments.ts';
import { interruptible } from '../interrupts.ts';
import { note, printResult } from '../output.ts';
import { listOf, oneOf } from '../setup/arguments.ts';
import { ask, onTerminal } from '../setup/dialogue.ts';
import { portsText } from '../setup/ports-text.ts';

interface Flags {
  driver?: ServoDriver;
  port?: string;
  baud?: number;
  ids?: number[];
  pins?: number[];
  tracker?: RigPlan['tracker']['driver'];
  source?: string;
  trackerPort?: string;
  trackerBaud?: number;
  units?: string;
  links?: number[];
  out: string;
  force?: boolean;
}

const UNITS = Object.keys(METRES_PER_UNIT);

export function define(command: Command): void {
  command
    .option('--driver <name>', `the servos: ${SERVO_DRIVERS.join(', ')}`, oneOf(SERVO_DRIVERS))
    .option('--port <port>', 'their serial port, as `limber ports` lists it')
    .option('--baud <n>', "its rate (default: the driver's usual one, or what a scan finds)", integer)
    .option('--ids <n,…>', "a bus's IDs from the base (default: scan, and take them in rising order)", listOf(integer))
    .option('--pins <n,…>', "a Firmata board's pins from the base (default: 2, 3, 4…)", listOf(integer))
    .option('--tracker <name>', TRACKER_DRIVERS.join(', '), oneOf(TRACKER_DRIVERS))
    .option('--source <webcam|url>', "a camera's video, such as /dev/video0")
    .option('--tracker-port <port>', "a line tracker's serial port")
    .option('--tracker-baud <n>', 'its rate (default: 115200)', integer)
    .option('--units <unit>', `of a line or push tracker: ${UNITS.join(', ')} (default: m)`, oneOf(UNITS))
    .option('--links <metres,…>', 'the length of each link from the base (default: 8 of 0.0775)', listOf(decimal))
    .option('--out <file>', 'the rig file to write, YAML or JSON', 'rig.yaml')
    .option('--force', 'replace that file if it exists')
    .action(async (flags: Flags) => {
      const { out, force = false } = flags;
      await checkNewRigFile(out, force);
      const plan = await interruptible((signal) => planOf(flags, signal));
      const rig = await draftRig(plan, () => note(`Scanning ${plan.servos.port} for servos…`));
      await writeRig(out, rig, force);
      // A camera's address may hold a password, so the tracker's settings stay in the file.
      printResult(command, { file: out, servos: rig.servos, geometry: rig.geometry }, () => describe(out, rig));
    });
}

/** Takes each answer from its flag, or else from the terminal. */
async function planOf(flags: Flags, signal: AbortSignal): Promise<RigPlan> {
  const need = <Value>(flag: string, question: string, parse: (text: string) => Value, usual?: string) => {
    if (onTerminal()) return ask(question, parse, signal, usual);
    throw new LimberError('bad-input', `With no terminal to ask on, init needs ${flag}. ${question}`);
  };
  const needPort = async (flag: string, whose: string): Promise<string> => {
    if (onTerminal()) note(portsText(await listPorts().catch(() => [])));
    return need(flag, `Which port ${whose} on?`, someText);
  };
  const { baud, ids, pins, links } = flags;
  const driver =
    flags.driver ?? (await need('--driver', `Which servos (${SERVO_DRIVERS.join(', ')})?`, oneOf(SERVO_DRIVERS)));
  const port = flags.port ?? (await needPort('--port', 'are the servos'));
  const kind =
    flags.tracker ??
    (await need('--tracker', `Which tracker (${TRACKER_DRIVERS.join(', ')})?`, oneOf(TRACKER_DRIVERS)));
  const tracker = {
    driver: kind,
    source: flags.source,
    port: flags.trackerPort,
    baud: flags.trackerBaud,
    units: flags.units,
  };
  if (kind === 'camera') tracker.source ??= await need('--source', 'Which webcam or stream URL?', someText);
  if (kind === 'line') tracker.port ??= await needPort('--tracker-port', 'is the tracker');
  if (kind !== 'camera' && !flags.tracker) {
    tracker.units ??= await need('--units', `In which unit does it report (${UNITS.join(', ')})?`, oneOf(UNITS), 'm');
  }
  return { servos: { driver, port, baud, ids, pins }, tracker, links };
}

function someText(answer: string): string {
  if (answer) return answer;
  throw new InvalidArgumentError('Expected an answer.');
}

function describe(out: string, rig: RigSettingsInput): string {
  const { geometry } = describeRig(rig);
  const ids = 'ids' in rig.servos ? `, with IDs ${rig.servos.ids?.join(', ')} from the base` : '';
  return [
    `Wrote ${out}, for an arm of ${geometry.links.length} joints and ${centimetres(armLength(geometry))}${ids}.`,
    'Check its link lengths against your arm.',
    `Next: limber doctor --rig ${out}`,
  ].join('\n');
}
