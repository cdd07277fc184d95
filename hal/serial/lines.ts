import { ReadlineParser } from '@serialport/parser-readline';

const NEWLINE = 0x0a;

/**
 * Returns a function that takes a stream's chunks and calls `onLine` with each line, without its `\n` or `\r\n`, one
 * character for each byte. Empty lines, and lines longer than `maxLength`, are dropped. Make a new one for each `open`.
 */
export function splitLines(maxLength: number, onLine: (line: string) => void): (chunk: Uint8Array) => void {
  const parser = new ReadlineParser({ encoding: 'latin1' });
  parser.on('data', (text: string) => {
    const line = text.endsWith('\r') ? text.slice(0, -1) : text;
    if (line && line.length <= maxLength) onLine(line);
  });

  // The parser buffers without bound, so it gets no more of an unfinished line than proves the line too long.
  let room = maxLength + 2;
  return (chunk) => {
    const finished = chunk.lastIndexOf(NEWLINE) + 1;
    if (finished) room = maxLength + 2;
    const unfinished = Math.min(chunk.length - finished, room);
    room -= unfinished;
    if (finished + unfinished) parser.write(chunk.subarray(0, finished + unfinished));
  };
}
