import { expect, test } from 'vitest';
import { Random } from '../../../base/random.ts';
import { MessageReader } from '../../../firmware-protocol/firmata/messages.ts';

const PIN_STATE = Uint8Array.of(0xf0, 0x6e, 2, 4, 0x5c, 0x0b, 0xf7);

test('a version is one byte as a question and three as an answer', () => {
  const bytes = Uint8Array.of(0xf9, 2, 5);
  expect(new MessageReader('board').push(bytes)).toEqual([Uint8Array.of(0xf9)]);
  expect(new MessageReader('host').push(bytes)).toEqual([bytes]);
});

test.each(['host', 'board'])("after noise, the %s's reader finds the next message, byte by byte", (receiver) => {
  const random = new Random(1, 'fuzz');
  const reader = new MessageReader(receiver);
  for (let round = 0; round < 2000; round++) {
    reader.push(Uint8Array.from({ length: random.below(60) }, () => random.below(256)));
    reader.push(PIN_STATE.with(random.below(PIN_STATE.length), random.below(256)));
    expect([...PIN_STATE].flatMap((byte) => reader.push(Uint8Array.of(byte)))).toEqual([PIN_STATE]);
  }
});

test('a message that never ends is not kept', () => {
  const reader = new MessageReader('host');
  reader.push(Uint8Array.of(0xf0));
  expect(reader.push(new Uint8Array(1_000_000).fill(1))).toEqual([]);
  expect(reader.buffered).toBe(0);
  expect(reader.push(Uint8Array.of(0xf7, ...PIN_STATE))).toEqual([PIN_STATE]);
});
