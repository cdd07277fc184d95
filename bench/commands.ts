import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'd3-array';
import { packagePath } from '../platform/package.ts';

const cwd = mkdtempSync(join(tmpdir(), 'limber-bench-'));
// Extra certificates slow every start of Node alike, which would flatter the ratios.
const env = { ...process.env, LIMBER_DATA_DIR: cwd, NODE_EXTRA_CA_CERTS: undefined };

function time(...words: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, words, { cwd, env, stdio: 'ignore' });
  return performance.now() - start;
}

/** The baseline is timed between the command's own runs, so that a machine whose speed drifts slows both alike. */
function report(command: string, repeats: number, label = `\`${command}\``): void {
  const empty: number[] = [];
  const times = Array.from({ length: repeats }, () => {
    empty.push(...Array.from({ length: 3 }, () => time('empty.js')));
    return time(packagePath('dist/bin/limber.js'), ...command.split(' '));
  });
  const ms = median(times) as number;
  console.log(`| ${label} | ${ms.toFixed(0)} | ${(ms / (median(empty) as number)).toFixed(1)} |`);
}

try {
  writeFileSync(join(cwd, 'empty.js'), '');
  const long = { servos: { driver: 'sim' }, tracker: { driver: 'sim' }, geometry: { links: Array(16).fill(0.03875) } };
  writeFileSync(join(cwd, '16-joints.json'), JSON.stringify(long));
  for (const count of [72, 720]) {
    const rows = Array.from(
      { length: count },
      (_, row) => `${0.4 * Math.sin(row / count - 0.5)},${0.4 * Math.cos(row / count - 0.5)}`,
    );
    writeFileSync(join(cwd, `${count}-targets.csv`), ['x,y', ...rows].join('\n'));
  }

  console.log('| command | ms | × empty Node |\n| --- | --: | --: |');
  report('--help', 15);
  report('adapt --damage 3', 1, '`adapt --damage 3`, building the default archive');
  report('adapt --damage 3', 31, '`adapt --damage 3`, with it cached');
  report('adapt --damage 3 --report run.html', 3);
  report('runs list', 5);
  report('adapt --damage 3 --rig 16-joints.json', 7, '`adapt --damage 3`, 16 joints, cached');
  for (const size of [200, 600]) {
    report(`map build --grid-size ${size} --out ${size}.csv`, 1);
    report(`map plot ${size}.csv --out map.png`, 1);
    report(`adapt --damage 3 --archive ${size}.csv`, 1);
  }
  for (const count of [72, 720]) {
    const label = `\`campaign --strategy visual-servo\`, ${14 * count} runs, with CSV and report`;
    report(
      `campaign --strategy visual-servo --targets ${count}-targets.csv --out runs.csv --report runs.html`,
      1,
      label,
    );
  }
  report('campaign --targets 72-targets.csv', 1, '`campaign`, 1008 runs of `mboa-position`');
  report('runs list', 5, '`runs list`, with all those runs stored');
  report('runs export last', 5);
} finally {
  rmSync(cwd, { recursive: true });
}
