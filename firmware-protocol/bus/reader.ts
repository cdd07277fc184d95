import type { Codec, Packet } from './packet.ts';

export interface Received {
  packet: Packet;
  frame: Uint8Array;
}

/** Cuts a stream into packets. It keeps at most one unfinished frame, and finds the next good one after any damage. */
export class PacketReader {
  /** How many bytes so far belonged to no good frame. */
  skipped = 0;
  private unfinished = new Uint8Array(0);

  constructor(private readonly codec: Codec) {}

  get buffered(): number {
    return this.unfinished.length;
  }

  push(chunk: Uint8Array): Received[] {
    const bytes = new Uint8Array(this.unfinished.length + chunk.length);
    bytes.set(this.unfinished);
    bytes.set(chunk, this.unfinished.length);
    return this.cut(bytes, true);
  }

  /** Stops waiting for the rest of a frame, and gives the good ones that its corrupt length was hiding. */
  flush(): Received[] {
    return this.cut(this.unfinished, false);
  }

  private cut(bytes: Uint8Array, moreToCome: boolean): Received[] {
    const received: Received[] = [];
    let start = 0;
    while (start < bytes.length) {
      const found = bytes[start] === 0xff ? this.codec.decode(bytes.subarray(start)) : 'bad';
      if (found === 'partial' && moreToCome) break;
      if (typeof found === 'string') {
        this.skipped++;
        start++;
      } else {
        received.push({ packet: found.packet, frame: bytes.subarray(start, start + found.size) });
        start += found.size;
      }
    }
    this.unfinished = bytes.slice(start);
    return received;
  }
}
