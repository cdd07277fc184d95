/** The longest line, without its ending. A state of 32 jammed servos fits. */
export const MAX_LINE = 300;
export const MAX_SEQUENCE = 9999;

/** Who sends a frame: `>` the host, `<` the board. Each ignores its own, so an adapter's echo is harmless. */
export type Marker = '>' | '<';

export interface Frame {
  sequence: number;
  words: string[];
}

const FRAME = /^(.(\d{1,4}) ([ -~]*))\*([0-9A-F]{4})$/;

/** CRC-16/CCITT-FALSE: polynomial 0x1021, initial value 0xFFFF, as four hexadecimal digits. */
export function checksum(text: string): string {
  let crc = 0xffff;
  for (let index = 0; index < text.length; index++) {
    crc ^= text.charCodeAt(index) << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return crc.toString(16).toUpperCase().padStart(4, '0');
}

/** The line for a frame, without its ending. */
export function encodeFrame(marker: Marker, { sequence, words }: Frame): string {
  const text = `${marker}${sequence} ${words.join(' ')}`;
  return `${text}*${checksum(text)}`;
}

/** The frame that starts at the line's last marker, if it is intact. Whatever comes before it is noise. */
export function decodeFrame(marker: Marker, line: string): Frame | undefined {
  const start = line.lastIndexOf(marker);
  const match = start >= 0 && FRAME.exec(line.slice(start));
  if (!match || checksum(match[1]) !== match[4]) return undefined;
  return { sequence: Number(match[2]), words: match[3].split(' ') };
}
