import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../../hal/serial/lines.ts';

test('lines are the same wherever the stream is cut, and long ones are dropped whole', () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'c', '\xff', '\r', '\n'), maxLength: 12 }));
  fc.assert(
    fc.property(chunks, (pieces) => {
      const lines = [];
      const feed = splitLines(4, (line) => lines.push(line));
      for (const piece of pieces) feed(Buffer.from(piece, 'latin1'));
      const finished = pieces.join('').split(/\r?\n/).slice(0, -1);
      expect(lines).toEqual(finished.filter((line) => line && line.length <= 4));
    }),
    { numRuns: 2000 },
  );
});

test('a device that never ends its line costs no memory, and the next line is found', () => {
  const lines = [];
  const feed = splitLines(80, (line) => lines.push(line));
  const endless = Buffer.alloc(65_536, 'x');
  const before = process.memoryUsage().arrayBuffers;
  for (let chunk = 0; chunk < 1000; chunk++) feed(endless);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(1e6);
  feed(Buffer.from('\nnext\n'));
  expect(lines).toEqual(['next']);
});
