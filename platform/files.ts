import { existsSync } from 'node:fs';
import { access, constants, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { LimberError, messageOf } from '../base/errors.ts';

/** Reads a file that a user named. Throws `bad-file` if it cannot be read, `too-large` past `maxBytes`. */
export async function readUserFile(path: string, maxBytes: number): Promise<Buffer> {
  const unreadable = (cause: unknown): never => {
    throw new LimberError('bad-file', `Cannot read ${path}: ${messageOf(cause)}`, { cause });
  };
  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) unreadable('it is not a regular file');
  if (file.size > maxBytes) {
    throw new LimberError('too-large', `${path} has ${file.size} bytes; the limit is ${maxBytes}.`);
  }
  return readFile(path).catch(unreadable);
}

/** Replaces a file in one step, so that a crash leaves the old file or the new one, never half of it. */
export async function writeUserFile(path: string, content: string | Uint8Array): Promise<void> {
  try {
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) return await writeFile(path, content);
    await mkdir(dirname(path), { recursive: true });
    const { default: replaceFile } = await import('write-file-atomic');
    await replaceFile(
      path,
      typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length),
    );
  } catch (cause) {
    throw new LimberError('bad-file', `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Throws `bad-file` now if `writeUserFile` evidently would later, so that long work is not done for nothing. */
export async function checkWritable(path: string, ...extensions: string[]): Promise<void> {
  // Holding a file to its extension also keeps a slip from replacing one of another kind.
  if (extensions.length > 0 && !extensions.includes(extname(path).toLowerCase())) {
    throw new LimberError('bad-file', `Expected a file name that ends in ${extensions.join(' or ')}, found ${path}.`);
  }
  let nearest = resolve(path);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const isFolder = (await stat(nearest)).isDirectory();
  if (isFolder === (nearest === resolve(path))) {
    throw new LimberError('bad-file', `Cannot write ${path}: ${nearest} is ${isFolder ? 'a folder' : 'not a folder'}.`);
  }
  await access(nearest, constants.W_OK).catch((cause) => {
    throw new LimberError('bad-file', `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  });
}
