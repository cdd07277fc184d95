import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../base/random.ts';
import { INSTRUCTION, spanParameters } from '../../../firmware-protocol/bus/packet.ts';
import { protocol1 } from '../../../firmware-protocol/bus/protocol1.ts';
import { protocol2 } from '../../../firmware-protocol/bus/protocol2.ts';
import { PacketReader } from '../../../firmware-protocol/bus/reader.ts';
import { ControlTable, register } from '../../../firmware-protocol/bus/table.ts';

const hex = (bytes) => Buffer.from(bytes).toString('hex').toUpperCase();
const bytesOf = (text) => Uint8Array.from(Buffer.from(text, 'hex'));
const nothing = new Uint8Array(0);

// The examples in the ROBOTIS e-Manual's pages on the two protocols.
test.each([
  [protocol1, INSTRUCTION.ping, undefined, 'FFFF010201FB', '', 'FFFF010200FC'],
  [protocol1, INSTRUCTION.read, { address: 43, size: 1 }, 'FFFF0104022B01CC', '20', 'FFFF01030020DB'],
  [protocol2, INSTRUCTION.ping, undefined, 'FFFFFD0001030001194E', '060426', 'FFFFFD000107005500060426655D'],
  [
    protocol2,
    INSTRUCTION.read,
    { address: 132, size: 4 },
    'FFFFFD0001070002840004001D15',
    'A6000000',
    'FFFFFD000108005500A60000008CC0',
  ],
])("the maker's example %# has the maker's bytes", (codec, instruction, span, request, data, reply) => {
  const parameters = span ? spanParameters(codec, span) : nothing;
  expect(hex(codec.encode({ id: 1, instruction, parameters }))).toBe(request);
  const status = { id: 1, error: 0, data: bytesOf(data) };
  expect(hex(codec.encodeStatus(status))).toBe(reply);
  expect(codec.asStatus(codec.decode(bytesOf(reply)).packet)).toEqual(status);
});

test('Protocol 2.0 stuffs a header that turns up in the parameters, and counts the extra byte', () => {
  const frame = protocol2.encode({ id: 1, instruction: INSTRUCTION.write, parameters: bytesOf('FFFFFD00FFFFFD') });
  expect(hex(frame.subarray(5, -2))).toBe('0C0003FFFFFDFD00FFFFFDFD');
});

test.each([
  ["two's complement", register(4, 2, 'complement'), -2, 'FEFF'],
  ["Feetech's sign and magnitude", register(4, 2, 15), -2, '0280'],
  ['a load with its direction in bit 10', register(4, 2, 10), -1000, 'E807'],
  ['four unsigned bytes', register(4, 4), 0xfffffffe, 'FEFFFFFF'],
])('a control table holds %s', (_, where, value, bytes) => {
  const table = new ControlTable().set(where, value);
  expect(hex(table.slice(where))).toBe(bytes);
  expect(table.get(where)).toBe(value);
});

describe.each([
  ['1.0', protocol1, 259],
  ['2.0', protocol2, 1031],
])('Protocol %s', (_, codec, longestFrame) => {
  const awkwardByte = fc.oneof(fc.constantFrom(0xff, 0xfd, 0), fc.nat(255));
  const packet = fc.record({
    id: fc.nat(254),
    instruction: fc.nat(0x93),
    parameters: fc.array(awkwardByte, { maxLength: 250, size: 'medium' }).map((bytes) => Uint8Array.from(bytes)),
  });

  test('any packets come back as they were, however the stream is cut', () => {
    fc.assert(
      fc.property(fc.array(packet), fc.integer({ min: 1, max: 40 }), (packets, chunkSize) => {
        const stream = Buffer.concat(packets.map(codec.encode));
        const reader = new PacketReader(codec);
        const received = [];
        for (let at = 0; at < stream.length; at += chunkSize)
          received.push(...reader.push(stream.subarray(at, at + chunkSize)));
        expect(received.map((each) => each.packet)).toEqual(packets);
        expect(reader.skipped).toBe(0);
      }),
    );
  });

  test('no change of one byte turns a reply into another of the same size', () => {
    const frame = codec.encodeStatus({ id: 3, error: 0, data: bytesOf('00080000') });
    for (const index of frame.keys()) {
      for (let flip = 1; flip < 256; flip++) {
        const reader = new PacketReader(codec);
        const received = [...reader.push(frame.with(index, frame[index] ^ flip)), ...reader.flush()];
        expect(received.filter((each) => each.frame.length === frame.length)).toEqual([]);
      }
    }
  });

  test('after noise and mutated frames, it holds at most one frame and finds the next good one', () => {
    const random = new Random(1, 'fuzz');
    const reader = new PacketReader(codec);
    const good = { id: 7, instruction: INSTRUCTION.write, parameters: bytesOf('1E000200') };
    const anyByte = () => (random.below(2) ? random.pick([0xff, 0xfd, 0]) : random.below(256));
    const rounds = 5000;
    let [found, mostBuffered] = [0, 0];
    for (let round = 0; round < rounds; round++) {
      const mutated = codec.encode(good).map((byte) => (random.below(6) ? byte : anyByte()));
      reader.push(Uint8Array.from({ length: random.below(300) }, anyByte));
      reader.push(mutated.subarray(0, 1 + random.below(mutated.length - 1)));
      mostBuffered = Math.max(mostBuffered, reader.buffered);
      const last = [...reader.push(codec.encode(good)), ...reader.flush()].at(-1);
      if (last && hex(last.frame) === hex(codec.encode(good))) found++;
    }
    expect(mostBuffered).toBeLessThan(longestFrame);
    // Under 1.0, the wreck before a frame passes the checksum one time in 256, and takes some of that frame with it.
    expect(found).toBeGreaterThanOrEqual(codec === protocol1 ? 0.99 * rounds : rounds);
  });
});
