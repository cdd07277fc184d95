export const BROADCAST = 0xfe;
export const MAX_ID = 252;

/** The instructions that have the same number in all three protocols, where they have them at all. */
export const INSTRUCTION = {
  ping: 0x01,
  read: 0x02,
  write: 0x03,
  reboot: 0x08,
  syncRead: 0x82,
  syncWrite: 0x83,
} as const;

export interface Packet {
  id: number;
  instruction: number;
  parameters: Uint8Array;
}

/** A servo's reply. Nothing in it says which request it answers. */
export interface Status {
  id: number;
  error: number;
  data: Uint8Array;
}

/** A run of bytes in a control table. */
export interface Span {
  address: number;
  size: number;
}

export interface Codec {
  /** How many bytes an address or a size takes among the parameters. */
  readonly width: 1 | 2;
  encode(packet: Packet): Uint8Array;
  /** The packet that `bytes` begins with and the size of its frame; `partial` if more bytes could still make one. */
  decode(bytes: Uint8Array): { packet: Packet; size: number } | 'partial' | 'bad';
  encodeStatus(status: Status): Uint8Array;
  /** Undefined if the packet cannot be a reply. */
  asStatus(packet: Packet): Status | undefined;
}

/** The parameters of a read or a sync instruction: the span, then `rest`. */
export function spanParameters({ width }: Codec, { address, size }: Span, rest: readonly number[] = []): Uint8Array {
  const span = width === 1 ? [address, size] : [address & 0xff, address >> 8, size & 0xff, size >> 8];
  return Uint8Array.from([...span, ...rest]);
}

/** The unsigned number in `size` bytes from `start`, low byte first. */
export function littleEndian(bytes: Uint8Array, start: number, size: number): number {
  let value = 0;
  for (let index = start + size - 1; index >= start; index--) value = value * 256 + bytes[index];
  return value;
}
