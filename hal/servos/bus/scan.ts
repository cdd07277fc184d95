import { FAMILIES } from '../../../firmware-protocol/bus/families.ts';
import { INSTRUCTION, MAX_ID, spanParameters } from '../../../firmware-protocol/bus/packet.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import { pause } from '../pacing.ts';
import { Bus } from './bus.ts';
import { faultOf, modelOf, probe } from './identify.ts';
import type { BusSettings } from './settings.ts';

/** A servo's longest return delay, with room for the adapter to send. */
const TURNAROUND_MS = 2;
const EXCHANGE_BYTES = 28;
/** Under Protocol 1.0, an echoed read looks like a reply with two bytes, and an echoed ping like one with none. */
const ANY_THREE_BYTES = { address: 0, size: 3 };
const ADAPTER_LATENCY_MS = 40;

export interface FoundServo {
  id: number;
  baud: number;
  /** Such as `XL430-W250`, if it could be read and is known. */
  model?: string;
  /** Two servos seem to answer to this ID. */
  shared: boolean;
  /** The errors that it has latched, such as `overload`. Connecting to it may clear them. */
  errors: string[];
  /** Why it cannot be a joint as it is, and what to do; reads on from "ID 3 ". */
  problem?: string;
}

/**
 * Lists the servos on a bus, in a few seconds for each baud rate. It only pings and reads. With `allBauds`, it also
 * tries the other rates that such servos can be set to, and passes over those that the adapter cannot make.
 */
export async function scanBus(
  { driver, port, baud }: Pick<BusSettings, 'driver' | 'port' | 'baud'>,
  { allBauds = false, binding }: { allBauds?: boolean; binding?: SerialBinding } = {},
): Promise<FoundServo[]> {
  const family = FAMILIES[driver];
  const found: FoundServo[] = [];
  for (const rate of new Set([baud, ...(allBauds ? family.bauds : [])])) {
    const bus = new Bus(family, new SerialLink({ port, baud: rate }, binding), rate);
    try {
      await bus.open();
    } catch (error) {
      if (rate === baud) throw error;
      continue;
    }
    found.push(...(await scanAt(bus, rate, rate === baud).finally(() => bus.close())));
  }
  return found;
}

async function scanAt(bus: Bus, baud: number, withPings: boolean): Promise<FoundServo[]> {
  const ids = await sweep(bus, INSTRUCTION.read);
  // Only a ping finds a servo whose status return level is 0.
  if (withPings) ids.push(...(await sweep(bus, INSTRUCTION.ping)));
  const found: FoundServo[] = [];
  for (const id of new Set(ids.sort((a, b) => a - b))) {
    const finding = await probe(bus, id);
    if (finding.kind === 'missing') continue;
    const model = finding.kind === 'servo' ? modelOf(bus.family, finding.table)?.name : undefined;
    const errors = finding.kind === 'servo' ? finding.errors : [];
    found.push({ id, baud, model, errors, shared: finding.kind === 'shared', problem: faultOf(bus.family, finding) });
  }
  return found;
}

/** Calls every ID without waiting for the adapter to pass each answer on, and resolves to those worth a probe. */
async function sweep(bus: Bus, instruction: number): Promise<number[]> {
  const heard = new Set<number>();
  bus.overhear = ({ id, error, data }) => {
    const mayBeEcho = data.length < ANY_THREE_BYTES.size && error === instruction;
    if (!mayBeEcho) heard.add(id);
  };
  const parameters =
    instruction === INSTRUCTION.read ? spanParameters(bus.family.codec, ANY_THREE_BYTES) : new Uint8Array(0);
  const gapMs = TURNAROUND_MS + bus.wireMs(EXCHANGE_BYTES);
  const slotsInFlight = Math.ceil(ADAPTER_LATENCY_MS / gapMs);
  const beforeNoise = new Set<number>();
  for (let slot = 0; slot <= MAX_ID + slotsInFlight; slot++) {
    const { noise } = bus;
    if (slot <= MAX_ID) await bus.send({ id: slot, instruction, parameters });
    await pause(gapMs);
    if (bus.noise === noise) continue;
    for (let id = Math.max(0, slot - slotsInFlight); id <= Math.min(slot, MAX_ID); id++) beforeNoise.add(id);
  }
  bus.overhear = undefined;
  // Noise all along is another device or baud rate, not a few servos that talk at once.
  if (instruction !== INSTRUCTION.read || beforeNoise.size > MAX_ID / 2) return [...heard];

  for (const id of beforeNoise) {
    const { noise } = bus;
    const silent = await bus.readOnce([id], ANY_THREE_BYTES, () => {});
    if (silent.length === 0 || bus.noise > noise) heard.add(id);
  }
  return [...heard];
}
