/** The Firmata messages that driving servos takes. Those below 0xF0 carry a pin or a port in their low four bits. */
export const MESSAGE = {
  digital: 0x90,
  reportAnalog: 0xc0,
  reportDigital: 0xd0,
  analog: 0xe0,
  startSysex: 0xf0,
  pinMode: 0xf4,
  digitalPin: 0xf5,
  endSysex: 0xf7,
  version: 0xf9,
  reset: 0xff,
} as const;

export const SYSEX = {
  analogMappingQuery: 0x69,
  analogMapping: 0x6a,
  capabilityQuery: 0x6b,
  capabilities: 0x6c,
  pinStateQuery: 0x6d,
  pinState: 0x6e,
  extendedAnalog: 0x6f,
  servoConfig: 0x70,
  string: 0x71,
  firmware: 0x79,
} as const;

export const PIN_MODE = { input: 0, output: 1, analog: 2, servo: 4 } as const;

/** Arduino's Servo library reads anything shorter as degrees. */
export const SHORTEST_PULSE = 544;
/** A Mega's capabilities, the longest message there is, take about 700 bytes. */
const MAX_SYSEX = 2048;

type Sizes = Readonly<Record<number, number>>;

const TO_HOST: Sizes = { [MESSAGE.digital]: 3, [MESSAGE.analog]: 3, [MESSAGE.version]: 3 };
const TO_BOARD: Sizes = {
  ...TO_HOST,
  [MESSAGE.reportAnalog]: 2,
  [MESSAGE.reportDigital]: 2,
  [MESSAGE.pinMode]: 3,
  [MESSAGE.digitalPin]: 3,
  [MESSAGE.version]: 1,
  [MESSAGE.reset]: 1,
};

export function kindOf(firstByte: number): number {
  return firstByte < MESSAGE.startSysex ? firstByte & 0xf0 : firstByte;
}

/**
 * Cuts a stream into whole messages, in bounded memory. Only a message's first byte has its top bit set, so the next
 * one is found after any damage. There is no checksum: a changed data byte goes unseen.
 */
export class MessageReader {
  private readonly sizes: Sizes;
  private message: number[] = [];

  constructor(receiver: 'host' | 'board') {
    this.sizes = receiver === 'host' ? TO_HOST : TO_BOARD;
  }

  get buffered(): number {
    return this.message.length;
  }

  push(chunk: Uint8Array): Uint8Array[] {
    const messages: Uint8Array[] = [];
    for (const byte of chunk) {
      const endsSysex = byte === MESSAGE.endSysex && this.message[0] === MESSAGE.startSysex;
      if (byte < 0x80 || endsSysex) {
        if (this.message.length > 0) this.message.push(byte);
      } else {
        this.message = byte === MESSAGE.startSysex || kindOf(byte) in this.sizes ? [byte] : [];
      }
      const whole = endsSysex || this.message.length === this.sizes[kindOf(this.message[0])];
      if (whole) messages.push(Uint8Array.from(this.message));
      if (whole || this.message.length === MAX_SYSEX) this.message = [];
    }
    return messages;
  }
}
