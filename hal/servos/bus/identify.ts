import { LimberError } from '../../../base/errors.ts';
import { INSTRUCTION } from '../../../firmware-protocol/bus/packet.ts';
import { ControlTable, type Family, type Model } from '../../../firmware-protocol/bus/table.ts';
import type { Bus } from './bus.ts';
import { BusServo, errorsOf } from './servo.ts';

const PROBES = 4;

/** What answers to one ID. `mute` answers pings but no reads; `shared` is two servos talking at once, or in turn. */
export type Finding =
  { kind: 'missing' | 'mute' | 'shared' } | { kind: 'servo'; table: ControlTable; errors: string[] };

/** Only reads. */
export async function probe(bus: Bus, id: number): Promise<Finding> {
  const { settings, state } = bus.family;
  const table = new ControlTable();
  let replyError = 0;
  let garbled = 0;
  let overheard = 0;
  bus.overhear = (status) => {
    if (status.id !== id || status.data.length < state.size) return;
    overheard++;
    replyError = status.error;
    table.bytes.set(status.data.subarray(0, state.size), state.address);
  };
  // Twins of one model may send their settings in unison, but not their positions.
  for (let round = 0; round < PROBES; round++) {
    const noise = bus.noise;
    const patient = round === PROBES - 1 && garbled === 0;
    const silent = await bus.readOnce([id], state, () => {}, { patient });
    if (silent.length > 0 && bus.noise > noise) garbled++;
  }
  bus.overhear = undefined;
  if (garbled === PROBES || overheard > PROBES + 1) return { kind: 'shared' };
  if (overheard === 0) return { kind: (await bus.command(id, INSTRUCTION.ping)) ? 'mute' : 'missing' };
  const silent = await bus.read([id], settings, ({ data }) => table.bytes.set(data, settings.address));
  return silent.length > 0
    ? { kind: 'missing' }
    : { kind: 'servo', table, errors: errorsOf(bus.family, table, replyError) };
}

export function modelOf(family: Family, table: ControlTable): Model | undefined {
  return family.models[table.get(family.registers.model)];
}

/** Why what was found under an ID cannot be a joint, and what to do about it. */
export function faultOf(family: Family, finding: Finding): string | undefined {
  switch (finding.kind) {
    case 'missing':
      return 'does not answer; check its cables, its ID and its baud rate';
    case 'mute':
      return 'answers pings but no reads; raise its status return level';
    case 'shared':
      return 'seems to be shared by two servos; connect them one at a time, and give each its own';
    case 'servo':
      return modelOf(family, finding.table)
        ? family.unfitSetting(finding.table)
        : `is model ${finding.table.get(family.registers.model)}, which this driver does not know`;
  }
}

/** Finds the servos with these IDs, or fails naming each that is missing, shared or unfit. */
export async function identify(bus: Bus, expected: readonly { id: number; joint: number }[]): Promise<BusServo[]> {
  const { family } = bus;
  const servos: BusServo[] = [];
  const faults: string[] = [];
  const kinds = new Set<Finding['kind']>();
  for (const { id, joint } of expected) {
    const finding = await probe(bus, id);
    const fault = faultOf(family, finding);
    kinds.add(finding.kind);
    if (fault) faults.push(`ID ${id} (joint ${joint}) ${fault}.`);
    else if (finding.kind === 'servo') {
      servos.push(new BusServo(family, modelOf(family, finding.table) as Model, id, joint, finding.table));
    }
  }
  if (faults.length === 0) return servos;
  // A wrong baud rate or another device gives silence or noise for every ID alike.
  if (kinds.size === 1 && (kinds.has('missing') || (kinds.has('shared') && faults.length > 1))) {
    throw bus.link.noAnswer(`${family.title} servos with IDs ${expected.map(({ id }) => id).join(', ')}`);
  }
  throw new LimberError('device-error', `On ${bus.link.path}, ${faults.join(' ')}`);
}
