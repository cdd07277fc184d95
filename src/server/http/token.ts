import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asLimberError, LimberError } from '../../../base/errors.ts';
import { isLoopback } from './access.ts';

/**
 * The token for a bind address: the one given, else LIMBER_TOKEN, else none on loopback. Elsewhere it is the one in the
 * data directory, made on first use; `file` then says where the operator finds it.
 */
export async function tokenFor(
  host: string,
  dataDir: string,
  given?: string,
): Promise<{ token?: string; file?: string }> {
  const token = given ?? (process.env.LIMBER_TOKEN || undefined);
  if (token !== undefined) return { token: checked(token, 'The token') };
  if (isLoopback(host)) return {};

  const file = join(dataDir, 'token');
  const saved = (await readFile(file, 'utf8').catch(() => '')).trim();
  if (saved) return { token: checked(saved, `The token in ${file}`), file };
  const made = randomBytes(24).toString('base64url');
  try {
    await mkdir(dataDir, { recursive: true });
    // An emptied file may have other permissions.
    await rm(file, { force: true });
    await writeFile(file, `${made}\n`, { mode: 0o600 });
  } catch (error) {
    throw asLimberError(error, 'bad-file');
  }
  return { token: made, file };
}

function checked(token: string, subject: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new LimberError(
    'bad-input',
    `${subject} must fit in a header: letters, digits and punctuation, with no spaces.`,
  );
}
