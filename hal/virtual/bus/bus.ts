import { clamp, radians } from '../../../base/plane.ts';
import { FAMILIES } from '../../../firmware-protocol/bus/families.ts';
import { BROADCAST, INSTRUCTION, littleEndian, type Packet } from '../../../firmware-protocol/bus/packet.ts';
import { PacketReader } from '../../../firmware-protocol/bus/reader.ts';
import type { Family } from '../../../firmware-protocol/bus/table.ts';
import { type BusSettings, idsByJoint } from '../../servos/bus/settings.ts';
import type { VirtualArm } from '../arm.ts';
import type { VirtualDevice } from '../wire.ts';
import { PROFILES, type Profile } from './profiles.ts';
import { VirtualServo } from './servo.ts';

/** A silence this long makes servos forget an unfinished packet. Protocol 2.0's are quicker. */
const GAP_MS = 100;

export interface VirtualBusSettings extends Pick<BusSettings, 'driver' | 'ids'> {
  /** By default, the rate that the driver expects by default. */
  baud?: number;
  /** Model numbers, which take turns along the bus. */
  models?: readonly number[];
}

/** How the servos follow their goals. Each may be changed at any time. */
export interface Mechanics {
  /** Radians a second that no servo exceeds. */
  topSpeed: number;
  /** A shaft closes its error no faster than exponentially, with this time constant. */
  lagMs: number;
  /** Friction stops a shaft this many radians short of its goal. */
  deadband: number;
}

/** A chain of Dynamixel or Feetech servos that turn a virtual arm's shafts in real time. */
export class VirtualBus implements VirtualDevice {
  readonly baud: number;
  /** By the shaft that they turn: one servo, or a mirrored pair. */
  readonly servos: VirtualServo[][];
  readonly mechanics: Mechanics = { topSpeed: radians(360), lagMs: 0, deadband: 0 };
  private readonly family: Family;
  private readonly profile: Profile;
  private reader: PacketReader;
  private send: (frame: Uint8Array) => void = () => {};
  private movedAt = performance.now();
  private heardAt = performance.now();
  private readonly fedAt = new Map<VirtualServo, number>();

  constructor(
    private readonly arm: VirtualArm,
    settings: VirtualBusSettings,
  ) {
    this.family = FAMILIES[settings.driver];
    this.profile = PROFILES[settings.driver];
    this.baud = settings.baud ?? this.family.bauds[0];
    this.reader = new PacketReader(this.family.codec);
    const { models = this.profile.models } = settings;
    this.servos = idsByJoint(settings, arm.geometry.links.length).map((ids, shaft) =>
      ids.map(
        (id, index) => new VirtualServo(this.family, this.profile, id, models[shaft % models.length], index ? -1 : 1),
      ),
    );
    arm.drivenBy(() => this.advance());
  }

  get energised(): boolean {
    return this.servos.flat().some(({ torqueOn }) => torqueOn);
  }

  powerOn(send: (frame: Uint8Array) => void): void {
    this.advance();
    this.send = send;
    this.reader = new PacketReader(this.family.codec);
    for (const servo of this.servos.flat()) servo.reboot();
  }

  receive(bytes: Uint8Array): void {
    this.advance();
    if (this.movedAt - this.heardAt > GAP_MS) this.reader = new PacketReader(this.family.codec);
    this.heardAt = this.movedAt;
    for (const { packet } of this.reader.push(bytes)) this.obey(packet);
  }

  dispose(): void {}

  /** Brings every shaft to where it is by now. A watchdog that lapsed meanwhile halted its shaft at that moment. */
  advance(): void {
    const now = performance.now();
    for (const [shaft, servos] of this.servos.entries()) {
      const lapse = (servo: VirtualServo): number => (this.fedAt.get(servo) ?? now) + servo.watchdogMs;
      const driving = servos.filter(({ torqueOn }) => torqueOn);
      const ms = Math.min(now, ...servos.map(lapse)) - this.movedAt;
      if (driving.length > 0 && ms > 0) this.turn(shaft, driving, ms);
      for (const servo of servos) {
        servo.sense(this.arm.shaft(shaft));
        if (lapse(servo) < now) servo.tripWatchdog();
      }
    }
    this.movedAt = now;
  }

  /** A pair that disagrees meets halfway, straining. */
  private turn(shaft: number, driving: readonly VirtualServo[], ms: number): void {
    const { topSpeed, lagMs, deadband } = this.mechanics;
    const angle = this.arm.shaft(shaft);
    const target = driving.reduce((sum, servo) => sum + servo.target, 0) / driving.length;
    // A servo goes by its encoder, so beyond the wrap it takes the long way round.
    const turns = 2 * Math.PI * Math.floor((angle + Math.PI) / (2 * Math.PI));
    const error = target + turns - angle;
    const wanted = (error - clamp(error, -deadband, deadband)) * (1 - Math.exp(-ms / lagMs));
    const reach = (Math.min(topSpeed, ...driving.map(({ speedLimit }) => speedLimit)) * ms) / 1000;
    this.arm.turn(shaft, angle + clamp(wanted, -reach, reach));
  }

  private obey({ id, instruction, parameters }: Packet): void {
    const { width } = this.family.codec;
    const hearing = this.servos.flat().filter(({ silent }) => !silent);
    for (const servo of hearing) this.fedAt.set(servo, this.movedAt);
    const withId = (wanted: number): VirtualServo[] => hearing.filter((servo) => servo.id === wanted);
    const address = littleEndian(parameters, 0, width);
    const size = littleEndian(parameters, width, width);
    const rest = parameters.subarray(2 * width);

    if (id !== BROADCAST) {
      this.answer(withId(id).map((servo) => this.execute(servo, instruction, parameters)));
    } else if (instruction === INSTRUCTION.syncWrite) {
      for (let row = 0; row + size < rest.length; row += size + 1) {
        for (const servo of withId(rest[row])) servo.write(address, rest.subarray(row + 1, row + 1 + size));
      }
    } else if (instruction === INSTRUCTION.syncRead && this.family.hasSyncRead) {
      // Each servo waits for the one before it, so all that come after a silent one are silent too.
      const span = parameters.subarray(0, 2 * width);
      rest.every((listed) => this.answer(withId(listed).map((servo) => this.execute(servo, INSTRUCTION.read, span))));
    } else {
      const answersInTurn = instruction === INSTRUCTION.ping && width === 2;
      for (const servo of hearing.toSorted((a, b) => a.id - b.id)) {
        const reply = this.execute(servo, instruction, parameters);
        if (answersInTurn) this.answer([reply]);
      }
    }
  }

  /** Returns the servo's reply, unless its status return level keeps it quiet. */
  private execute(servo: VirtualServo, instruction: number, parameters: Uint8Array): Uint8Array | undefined {
    const { codec, registers, hasReboot } = this.family;
    const { id, table } = servo;
    const reply = (rank: number, refusal = 0, data: Iterable<number> = []): Uint8Array | undefined =>
      rank <= servo.answers
        ? codec.encodeStatus({ id, error: servo.alert | refusal, data: Uint8Array.from(data) })
        : undefined;
    const address = littleEndian(parameters, 0, codec.width);
    const rest = parameters.subarray(codec.width);

    if (instruction === INSTRUCTION.ping) {
      return reply(1, 0, codec.width === 2 ? [...table.slice(registers.model), table.get(registers.firmware)] : []);
    }
    if (instruction === INSTRUCTION.read && rest.length === codec.width) {
      const size = littleEndian(rest, 0, codec.width);
      return address + size > 250
        ? reply(2, this.profile.refusals.access)
        : reply(2, 0, table.slice({ address, size }));
    }
    if (instruction === INSTRUCTION.write && rest.length > 0) return reply(3, servo.write(address, rest));
    if (instruction !== INSTRUCTION.reboot || !hasReboot) return reply(3, this.profile.refusals.instruction);
    const farewell = reply(3);
    servo.reboot();
    return farewell;
  }

  /** Servos that share an ID talk at once, a little out of step, and a low bit wins. Returns whether one was clear. */
  private answer(replies: readonly (Uint8Array | undefined)[]): boolean {
    const [first, ...others] = replies.filter((reply) => reply !== undefined);
    if (!first) return false;
    this.send(first.map((byte, index) => others.reduce((bits, other) => bits & (other[index - 1] ?? 0xff), byte)));
    return others.length === 0;
  }
}
