import { type Codec, littleEndian, type Packet } from './packet.ts';

const HEADER = [0xff, 0xff, 0xfd, 0x00];
const BODY_START = 7;
const STATUS = 0x55;
/** The most that ROBOTIS's own SDK takes. */
const MAX_LENGTH = 1024;

/** CRC-16 with polynomial 0x8005, initial value 0 and no reflection. */
function crc16(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x8005 : 0)) & 0xffff;
  }
  return crc;
}

/** Whether `FF FF FD` ends at `index`. In a body, an extra `FD` follows it, so that it is never taken for a header. */
function endsMarker(bytes: ArrayLike<number>, index: number): boolean {
  return bytes[index] === 0xfd && bytes[index - 1] === 0xff && bytes[index - 2] === 0xff;
}

function encode({ id, instruction, parameters }: Packet): Uint8Array {
  const plain = [instruction, ...parameters];
  const body = plain.flatMap((byte, index) => (endsMarker(plain, index) ? [byte, 0xfd] : byte));
  const length = body.length + 2;
  const checked = Uint8Array.of(...HEADER, id, length & 0xff, length >> 8, ...body);
  const crc = crc16(checked);
  return Uint8Array.of(...checked, crc & 0xff, crc >> 8);
}

/** Dynamixel Protocol 2.0: `FF FF FD 00 id length₂ instruction parameters… crc₂`. A reply starts with its error byte. */
export const protocol2: Codec = {
  width: 2,
  encode,

  decode(bytes) {
    if (HEADER.some((byte, index) => (bytes[index] ?? byte) !== byte)) return 'bad';
    if (bytes.length < BODY_START) return 'partial';
    const length = littleEndian(bytes, 5, 2);
    if (length < 3 || length > MAX_LENGTH) return 'bad';

    const size = BODY_START + length;
    const body = bytes.subarray(BODY_START, size - 2);
    // An unstuffed marker is the next frame's header: this one was cut short, or its length is corrupt.
    if (body.some((byte, index) => byte !== 0xfd && endsMarker(body, index - 1))) return 'bad';
    if (bytes.length < size) return 'partial';
    if (crc16(bytes.subarray(0, size - 2)) !== littleEndian(bytes, size - 2, 2)) return 'bad';
    const plain = body.filter((_, index) => !endsMarker(body, index - 1));
    return { packet: { id: bytes[4], instruction: plain[0], parameters: plain.subarray(1) }, size };
  },

  encodeStatus: ({ id, error, data }) => encode({ id, instruction: STATUS, parameters: Uint8Array.of(error, ...data) }),

  asStatus: ({ id, instruction, parameters }) =>
    instruction === STATUS && parameters.length
      ? { id, error: parameters[0], data: parameters.subarray(1) }
      : undefined,
};
