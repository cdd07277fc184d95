import type { Codec, Packet } from './packet.ts';

const OVERHEAD = 6;

function checksum(bytes: Uint8Array): number {
  return ~bytes.reduce((sum, byte) => sum + byte, 0) & 0xff;
}

function encode({ id, instruction, parameters }: Packet): Uint8Array {
  const frame = Uint8Array.of(0xff, 0xff, id, parameters.length + 2, instruction, ...parameters, 0);
  frame[frame.length - 1] = checksum(frame.subarray(2));
  return frame;
}

/**
 * Dynamixel Protocol 1.0, which Feetech's shares: `FF FF id length instruction parameters… checksum`. A reply has its
 * error byte in place of the instruction, so an echoed request reads as a reply too. The checksum is a plain sum, which
 * one in 256 of the frames with several bad bytes will pass.
 */
export const protocol1: Codec = {
  width: 1,
  encode,

  decode(bytes) {
    const [first, second = 0xff, id, length] = bytes;
    if (first !== 0xff || second !== 0xff || id === 0xff || length < 2) return 'bad';
    if (bytes.length < OVERHEAD || bytes.length < length + 4) return 'partial';
    const size = length + 4;
    if (checksum(bytes.subarray(2, size - 1)) !== bytes[size - 1]) return 'bad';
    return { packet: { id, instruction: bytes[4], parameters: bytes.slice(5, size - 1) }, size };
  },

  encodeStatus: ({ id, error, data }) => encode({ id, instruction: error, parameters: data }),
  asStatus: ({ id, instruction, parameters }) => ({ id, error: instruction, data: parameters }),
};
