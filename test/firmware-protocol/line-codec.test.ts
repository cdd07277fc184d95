import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksum, decodeFrame, encodeFrame, MAX_LINE, MAX_SEQUENCE } from '../../firmware-protocol/line/frame.ts';
import { decodeCommand, decodeReply, encodeCommand, encodeReply } from '../../firmware-protocol/line/messages.ts';
import { splitLines } from '../../hal/serial/lines.ts';
import { packagePath } from '../../platform/package.ts';

const angle = fc.option(fc.integer({ min: -18_000, max: 18_000 }));
const sequence = fc.integer({ min: 1, max: MAX_SEQUENCE });
const move = fc.record({
  verb: fc.constant('MOVE'),
  speed: fc.integer({ min: 1, max: 9_999_999 }),
  angles: fc.array(angle, { minLength: 1, maxLength: 32, size: 'max' }),
});
const moveLine = fc
  .tuple(sequence, move)
  .map(([sequence, move]) => encodeFrame('>', { sequence, words: encodeCommand(move) }));

test('the checksum is CRC-16/CCITT-FALSE', () => {
  expect(checksum('123456789')).toBe('29B1');
});

test('a move survives the wire', () => {
  fc.assert(
    fc.property(sequence, move, (sequence, command) => {
      const frame = decodeFrame('>', encodeFrame('>', { sequence, words: encodeCommand(command) }));
      expect([frame.sequence, decodeCommand(frame.words)]).toEqual([sequence, command]);
    }),
  );
});

test('the longest state fits in a line, and survives the wire', () => {
  const state = { verb: 'STATE', phase: 'JAMMED', servos: Array(32).fill({ angle: -18_000, jammed: true }) };
  const line = encodeFrame('<', { sequence: MAX_SEQUENCE, words: encodeReply(state) });
  expect(line.length).toBeLessThanOrEqual(MAX_LINE);
  expect(decodeReply(decodeFrame('<', line).words)).toEqual(state);
});

test('no frame with one byte changed is accepted', () => {
  fc.assert(
    fc.property(moveLine, fc.nat(), fc.integer({ min: 1, max: 255 }), (line, position, flip) => {
      const bytes = Buffer.from(line, 'latin1');
      bytes[position % bytes.length] ^= flip;
      expect(decodeFrame('>', bytes.toString('latin1'))).toBeUndefined();
    }),
    { numRuns: 3000 },
  );
});

test('after any noise or broken frame, the next frame is found, and no other', () => {
  const broken = fc.tuple(moveLine, fc.nat()).map(([line, cut]) => Buffer.from(line.slice(0, cut % line.length)));
  const noise = fc.array(fc.oneof(fc.uint8Array({ maxLength: 700, size: 'max' }), broken));
  fc.assert(
    fc.property(noise, moveLine, (chunks, line) => {
      const frames = [];
      const feed = splitLines(MAX_LINE, (heard) => frames.push(decodeFrame('>', heard)));
      for (const chunk of [...chunks, Buffer.from(`\n${line}\n`)]) feed(chunk);
      expect(frames.filter(Boolean)).toEqual([decodeFrame('>', line)]);
    }),
  );
});

test('whatever words are taken for a reply, it holds no NaN', () => {
  const word = fc.constantFrom('STATE', 'HELLO', 'RESET', 'MOVING', '1', '0', '-5', '?', '7!', '!', '1e3', '', 'x');
  const start = fc.constantFrom([], ['STATE', 'MOVING'], ['HELLO', '1', 'name', '8']);
  fc.assert(
    fc.property(start, fc.array(word, { maxLength: 5 }), (first, rest) => {
      JSON.stringify(decodeReply([...first, ...rest]), (_, value) => {
        expect(value).not.toBeNaN();
        return value;
      });
    }),
    { numRuns: 2000 },
  );
});

test('every frame that PROTOCOL.md shows is valid', () => {
  const text = readFileSync(packagePath('firmware-protocol/line/PROTOCOL.md'), 'utf8');
  const lines = text.match(/^[<>]\d+ .*\*\w{4}/gm);
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const { words } = decodeFrame(line[0], line);
    expect(line[0] === '>' ? decodeCommand(words) : decodeReply(words), line).toHaveProperty('verb');
  }
});
