import { round } from '../../../base/numbers.ts';
import { degrees, radians } from '../../../base/plane.ts';
import type { Range } from '../../../hal/model/geometry.ts';
import { type FoundServo, idsByJoint, isBus, scanServos } from '../../../hal/probe.ts';
import type { Rig } from '../../../hal/rig.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import type { ServoStatus } from '../../../hal/servos/servos.ts';
import { type Finding, unless } from './finding.ts';

/** A servo's travel may fall this far short of a stop unremarked. */
const TRAVEL_SLACK = radians(10);

/** What is amiss on a bus. This comes before connecting, which fails on a missing servo and clears a latched error. */
export async function busFindings({ settings, joints }: RigFile): Promise<Finding[]> {
  const { servos, virtual } = settings;
  if (!isBus(servos) || virtual) return [];
  const ids = idsByJoint(servos, joints.length);
  const inUse = ids.flatMap((pair, joint) =>
    joints[joint]?.fixedAt === undefined ? pair.map((id) => ({ id, joint })) : [],
  );
  const found = await scanServos(servos, inUse.length);
  // The driver has better words for a bus that is silent altogether.
  if (found.length === 0) return [];
  const faults = inUse.flatMap(({ id, joint }): Finding[] => {
    const fault = faultOf(
      found.find((servo) => servo.id === id),
      servos.baud,
    );
    const expected = `one healthy servo with ID ${id} at ${servos.baud} baud`;
    return fault ? [{ check: `joint ${joint}`, status: 'problem', code: 'servo-error', expected, ...fault }] : [];
  });
  const strangers = found.filter(({ id }) => !ids.flat().includes(id)).map(({ id }) => id);
  const models = [...new Set(found.flatMap(({ model }) => model ?? []))].join(', ');
  const census = unless(strangers.length === 0, {
    check: 'bus',
    status: 'warning',
    expected: `IDs ${ids.flat().join(', ')}`,
    found: `IDs ${found.map(({ id }) => id).join(', ')}${models && ` (${models})`}`,
    remedy: `If ${strangers.map((id) => `ID ${id}`).join(' or ')} is one of the arm's joints, put it in \`servos.ids\`.`,
  });
  return [census, ...faults];
}

function faultOf(servo: FoundServo | undefined, baud: number): Pick<Finding, 'found' | 'remedy'> | undefined {
  if (!servo) return { found: 'no answer', remedy: 'Check its cables and its ID, and `servos.ids`.' };
  if (servo.baud !== baud) {
    return { found: `it answers at ${servo.baud} baud`, remedy: 'Give all servos and `servos.baud` the same rate.' };
  }
  if (servo.problem) return { found: `ID ${servo.id} ${servo.problem}` };
  if (servo.errors.length === 0) return undefined;
  const remedy = 'Remove the cause, and switch its power off and on.';
  return { found: `it has latched ${servo.errors.join(' and ')}`, remedy };
}

/** The board or bus, and each servo, of a connected rig. */
export async function servoFindings(file: RigFile, rig: Rig): Promise<Finding[]> {
  const { feedback, watchdog } = rig.parts.servos.abilities;
  const { problem, joints } = (await rig.health()).servos;
  const { servos } = file.settings;
  const place = 'port' in servos ? ` on ${servos.port}` : '';
  const has = `${feedback ? '' : 'no '}position feedback, ${watchdog ? 'a' : 'no'} watchdog`;
  const device = { check: 'servos', expected: `the ${servos.driver} protocol${place}` };
  if (joints.length === 0) return [{ ...device, status: 'problem', found: problem ?? '', code: 'device-error' }];
  return [
    { ...device, status: 'ok', found: `${servos.driver}${place}, with ${has}` },
    ...joints.flatMap((status, joint) => (feedback || status.problem ? jointFinding(joint, status, rig) : [])),
    ...file.geometry.stops.flatMap((stops, joint) => travelFindings(joint, stops, rig.geometry.stops[joint])),
  ];
}

function jointFinding(joint: number, { angle, problem, warm, volts, celsius }: ServoStatus, rig: Rig): Finding {
  const about = { check: `joint ${joint}`, expected: 'a healthy servo' };
  if (problem) {
    const remedy = 'Remove the cause, or fix the joint in place and give its `fixedAt`.';
    return { ...about, status: 'problem', found: problem, remedy, code: 'servo-error' };
  }
  const readings = [
    angle !== null && `${rig.fixed.has(joint) ? 'fixed ' : ''}at ${round(degrees(angle), 1)}°`,
    volts !== undefined && `${volts} V`,
    celsius !== undefined && `${celsius} °C`,
  ];
  const found = readings.filter(Boolean).join(', ');
  return unless(!warm, { ...about, status: 'warning', found, remedy: 'Let it cool.' });
}

function travelFindings(joint: number, stops: Range, reach: Range): Finding[] {
  if (reach.min <= stops.min + TRAVEL_SLACK && reach.max >= stops.max - TRAVEL_SLACK) return [];
  const words = ({ min, max }: Range): string => `${round(degrees(min), 0)}° to ${round(degrees(max), 0)}°`;
  return [
    {
      check: `joint ${joint}`,
      status: 'warning',
      expected: `travel from ${words(stops)}, its stops`,
      found: `its servo reaches only ${words(reach)}`,
      remedy: "Limber keeps within that. For more, mount its horn nearer the servo's centre.",
    },
  ];
}
