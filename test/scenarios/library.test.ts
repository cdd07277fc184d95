import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { packagePath } from '../../platform/package.ts';

it('importing the library opens nothing and loads no native module', () => {
  const script = `
    import { setTimeout } from 'node:timers/promises';
    const { createStrategy, readArchive, scoreGenome } = await import('limber');
    await setTimeout(50);
    const native = process.report.getReport().sharedObjects.filter((path) => path.endsWith('.node'));
    const kinds = [createStrategy, readArchive, scoreGenome].map((each) => typeof each);
    console.log(JSON.stringify({ open: process.getActiveResourcesInfo().filter((kind) => !/Timeout|Pipe/.test(kind)), native, kinds }));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: packagePath() });
  expect(JSON.parse(output)).toEqual({ open: [], native: [], kinds: Array(3).fill('function') });
});
