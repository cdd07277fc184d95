import { clamp, radians } from '../../base/plane.ts';
import {
  kindOf,
  MESSAGE,
  MessageReader,
  PIN_MODE,
  SHORTEST_PULSE,
  SYSEX,
} from '../../firmware-protocol/firmata/messages.ts';
import { PulseScale } from '../servos/firmata/pulses.ts';
import { type FirmataSettings, pinsByJoint } from '../servos/firmata/settings.ts';
import type { VirtualArm } from './arm.ts';
import type { VirtualDevice } from './wire.ts';

const VERSION = [2, 5];
const UNO = { pins: 20, firstAnalog: 14, servos: 12 };
const MEGA = { pins: 70, firstAnalog: 54, servos: 48 };
/** Unloaded servos are this much quicker than the rig file dares to assume. */
const SPEED_MARGIN = 1.5;

interface Pin {
  mode: number;
  /** The value last written, which is all that the board can report. */
  state: number;
  /** Microseconds. It starts at 1500, and outlasts a change of mode. */
  pulse: number;
  range: [number, number];
  attached: boolean;
}

const sevenBits = (value: number): number[] => [value & 0x7f, value >> 7];
const text = (string: string): number[] => [...string].flatMap((letter) => sevenBits(letter.charCodeAt(0)));

/** An Uno, or a Mega if the pins call for one, that runs StandardFirmata with a virtual arm's hobby servos on it. */
export class VirtualFirmataBoard implements VirtualDevice {
  readonly baud: number;
  private readonly servoPins: readonly number[];
  private readonly layout: typeof UNO;
  private pins: Pin[] = [];
  private reader = new MessageReader('board');
  private send: (frame: Uint8Array) => void = () => {};
  private movedAt = performance.now();

  constructor(
    private readonly arm: VirtualArm,
    private readonly settings: Omit<FirmataSettings, 'driver' | 'port'>,
  ) {
    this.baud = settings.baud;
    this.servoPins = pinsByJoint(settings, arm.geometry.links.length);
    this.layout = Math.max(...this.servoPins) < UNO.pins ? UNO : MEGA;
    arm.drivenBy(() => this.advance());
  }

  get energised(): boolean {
    return this.pins.some(({ attached }) => attached);
  }

  powerOn(send: (frame: Uint8Array) => void): void {
    this.advance();
    this.send = send;
    this.reader = new MessageReader('board');
    this.reset();
    this.obey(Uint8Array.of(MESSAGE.version));
    this.obeySysex(SYSEX.firmware, []);
  }

  receive(bytes: Uint8Array): void {
    this.advance();
    for (const message of this.reader.push(bytes)) this.obey(message);
  }

  dispose(): void {}

  /** A hobby servo runs at full speed to wherever its pulses say, and is limp without them. */
  private advance(): void {
    const now = performance.now();
    const reach = (SPEED_MARGIN * radians(this.settings.topSpeed) * (now - this.movedAt)) / 1000;
    const scale = new PulseScale(this.settings);
    this.movedAt = now;
    for (const [servo, number] of this.servoPins.entries()) {
      const pin = this.pins[number];
      const angle = this.arm.shaft(servo);
      if (pin?.attached) this.arm.turn(servo, clamp(scale.angleOf(pin.pulse), angle - reach, angle + reach));
    }
  }

  private reset(): void {
    this.pins = Array.from({ length: this.layout.pins }, (_, number) => ({
      mode: number < this.layout.firstAnalog ? PIN_MODE.output : PIN_MODE.analog,
      state: 0,
      pulse: 1500,
      range: [SHORTEST_PULSE, 2400],
      attached: false,
    }));
  }

  private obey([first, ...data]: Uint8Array): void {
    const kind = kindOf(first);
    if (kind === MESSAGE.version) this.send(Uint8Array.of(MESSAGE.version, ...VERSION));
    else if (kind === MESSAGE.reset) this.reset();
    else if (kind === MESSAGE.pinMode) this.setMode(data[0], data[1]);
    else if (kind === MESSAGE.analog) this.write(first & 0x0f, data[0] | (data[1] << 7));
    else if (kind === MESSAGE.startSysex) this.obeySysex(data[0], data.slice(1, -1));
  }

  private obeySysex(command: number, [number, ...data]: readonly number[]): void {
    const pin = this.pins[number];
    const { firstAnalog } = this.layout;
    const modes = [PIN_MODE.input, 1, PIN_MODE.output, 1, PIN_MODE.servo, 14];
    if (command === SYSEX.firmware) {
      this.sendSysex(SYSEX.firmware, [...VERSION, ...text('StandardFirmata.ino')]);
    } else if (command === SYSEX.capabilityQuery) {
      // Pins 0 and 1 are the serial port.
      this.sendSysex(
        SYSEX.capabilities,
        this.pins.flatMap((_, index) => [...(index < 2 ? [] : modes), 0x7f]),
      );
    } else if (command === SYSEX.analogMappingQuery) {
      this.sendSysex(
        SYSEX.analogMapping,
        this.pins.map((_, index) => (index < firstAnalog ? 0x7f : index - firstAnalog)),
      );
    } else if (command === SYSEX.pinStateQuery && pin) {
      this.sendSysex(SYSEX.pinState, [number, pin.mode, ...(pin.state < 0x80 ? [pin.state] : sevenBits(pin.state))]);
    } else if (command === SYSEX.extendedAnalog) {
      this.write(number, data[0] | (data[1] << 7));
    } else if (command === SYSEX.servoConfig && pin && data.length >= 4) {
      pin.range = [data[0] | (data[1] << 7), data[2] | (data[3] << 7)];
      this.setMode(number, PIN_MODE.servo);
    }
  }

  private setMode(number: number, mode: number): void {
    const pin = this.pins[number];
    if (!pin || number < 2) return;
    const full = this.pins.filter((other) => other.attached && other !== pin).length >= this.layout.servos;
    if (mode === PIN_MODE.servo && full) this.sendSysex(SYSEX.string, text('Max servos attached'));
    Object.assign(pin, { mode, state: 0, attached: mode === PIN_MODE.servo && !full });
  }

  private write(number: number, value: number): void {
    const pin = this.pins[number];
    if (pin?.mode !== PIN_MODE.servo) return;
    const [shortest, longest] = pin.range;
    const pulse = value < SHORTEST_PULSE ? shortest + (Math.min(value, 180) / 180) * (longest - shortest) : value;
    Object.assign(pin, { state: value, pulse: clamp(pulse, shortest, longest) });
  }

  private sendSysex(command: number, data: readonly number[]): void {
    this.send(Uint8Array.of(MESSAGE.startSysex, command, ...data, MESSAGE.endSysex));
  }
}
