import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { radians } from '../../base/plane.ts';
import { packagePath } from '../../platform/package.ts';
import { EmulatedUno } from '../support/avr.ts';
import { scratch } from '../support/cli.ts';

export const AVR_TOOLS = ['make', 'avr-gcc', 'avr-objcopy'];

const images = new Map();

/** The reference firmware, built by its Makefile with these `settings`, on an emulated Uno. */
export function referenceBoard(arm, ...settings) {
  const key = settings.join();
  if (!images.has(key)) {
    const out = scratch();
    execFileSync('make', ['-C', packagePath('firmware-protocol/avr'), `OUT=${out}`, ...settings]);
    images.set(key, readFileSync(join(out, 'limber.hex'), 'ascii'));
  }
  return new EmulatedUno(images.get(key), arm, { baud: 115_200, angleOf: (us) => radians((us - 1500) * 0.09) });
}
