import { stat } from 'node:fs/promises';
import { LimberError } from '../base/errors.ts';

/** Throws `bad-input` if `out` is one of the files that a command reads, under whatever name or link. */
export async function refuseToReplaceInput(out: string, ...inputs: (string | undefined)[]): Promise<void> {
  const target = await identityOf(out);
  for (const input of inputs) {
    if (!target || input === undefined || (await identityOf(input)) !== target) continue;
    throw new LimberError('bad-input', `Writing ${out} would replace the input ${input}. Choose another name.`);
  }
}

async function identityOf(path: string): Promise<string | undefined> {
  const file = await stat(path, { bigint: true }).catch(() => undefined);
  return file?.isFile() ? `${file.dev}:${file.ino}` : undefined;
}
