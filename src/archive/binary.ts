// The cache's form of an archive: a line of JSON, padded to a multiple of 8 bytes, then the columns genes, x, y and
// performance as they lie in memory. It needs no parsing, and its hash is both its id and its checksum.
import { endianness } from 'node:os';
import { type Archive, eliteCount } from './archive.ts';
import { commandedGeometry } from './recipe.ts';

const FORMAT = `limber archive 1 ${endianness()}`;
const FLOAT_BYTES = Float64Array.BYTES_PER_ELEMENT;

export function encodeArchive(archive: Archive): Buffer<ArrayBuffer> {
  const { geometry, gridSize, settings, genes, x, y, performance } = archive;
  const header = JSON.stringify({
    format: FORMAT,
    count: eliteCount(archive),
    geometry: commandedGeometry(geometry),
    gridSize,
    settings,
  });
  const line = `${header.padEnd(header.length + FLOAT_BYTES - 1 - (header.length % FLOAT_BYTES))}\n`;
  const columns = [genes, x, y, performance].map(
    ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
  );
  return Buffer.concat([Buffer.from(line), ...columns]);
}

/** Takes bytes whose checksum is right. Gives nothing for another version of the format. */
export function decodeArchive(bytes: Buffer): Archive | undefined {
  const headerLength = bytes.indexOf('\n') + 1;
  const { format, count, geometry, gridSize, settings } = JSON.parse(bytes.toString('utf8', 0, headerLength));
  if (format !== FORMAT) return undefined;
  const floats = new Float64Array(
    bytes.buffer,
    bytes.byteOffset + headerLength,
    (bytes.length - headerLength) / FLOAT_BYTES,
  );
  return {
    geometry,
    gridSize,
    genes: floats.subarray(0, -3 * count),
    x: floats.subarray(-3 * count, -2 * count),
    y: floats.subarray(-2 * count, -count),
    performance: floats.subarray(-count),
    settings,
  };
}
