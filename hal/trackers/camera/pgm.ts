import type { Picture } from './picture.ts';

const HEADER = /^P5\n(\d+) (\d+)\n255\n/;
const MAX_HEADER_BYTES = 32;

/** Returns a function that takes the chunks of ffmpeg's stream of PGM images, and calls `onPicture` with each. */
export function splitPictures(onPicture: (picture: Picture) => void): (chunk: Buffer) => void {
  let unread: Buffer = Buffer.alloc(0);
  let picture: Picture | undefined;
  let filled = 0;
  return (chunk) => {
    unread = unread.length ? Buffer.concat([unread, chunk]) : chunk;
    while (unread.length) {
      if (!picture) {
        const header = HEADER.exec(unread.toString('latin1', 0, MAX_HEADER_BYTES));
        if (!header) return;
        const [width, height] = [Number(header[1]), Number(header[2])];
        picture = { width, height, pixels: new Uint8Array(width * height) };
        filled = 0;
        unread = unread.subarray(header[0].length);
      }
      const copied = unread.copy(picture.pixels, filled);
      unread = unread.subarray(copied);
      filled += copied;
      if (filled < picture.pixels.length) return;
      onPicture(picture);
      picture = undefined;
    }
  };
}
