import { renderToString } from 'preact-render-to-string';
import { expect, test } from 'vitest';
import { renderReport } from '../../src/figures/render.ts';
import { runReport } from '../../src/figures/run-report.tsx';
import { TrialFigure } from '../../src/plots/run-figures.tsx';
import { simulatedRun } from './runs.ts';

const report = (...sources) => renderReport(runReport(sources));
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

test('a report of 20 trials draws each, needs no other file and is under 2 MB', async () => {
  const source = await simulatedRun('10', { strategy: 'mboa', tolerance: 0.001 });
  const html = report(source);
  expect(source.run.trials).toHaveLength(20);
  expect(count(html, /aria-label="Trial \d+:/g)).toBe(20);
  expect(html).toContain('Ground truth');
  expect(count(html, /(href|src)="(?!data:)/g)).toBe(0);
  expect(Buffer.byteLength(html)).toBeLessThan(2_000_000);
});

test('a label of markup stays text', async () => {
  const html = report(await simulatedRun('3', { label: '</title><img src=x onerror=alert(1)>' }));
  expect(html).toContain('<h1>&lt;/title>&lt;img src=x onerror=alert(1)></h1>');
  expect(html).not.toContain('<img');
});

test('a report of long runs lists every trial, draws the first hundred and says so', async () => {
  const { run } = await simulatedRun('3', { strategy: 'random', tolerance: 1e-6, maxTrials: 70 });
  const html = report({ run }, { run });
  expect(count(html, /<tr><td>\d+</g)).toBe(140);
  expect(count(html, /aria-label="Trial \d+:/g)).toBe(100);
  expect(count(html, /draws only its first 100 trials/g)).toBe(1);
});

test('without the true pose, a trial shows only what was sent and measured', async () => {
  const { run, archive } = await simulatedRun('3', { maxTrials: 1 });
  const changed = (trial) => ({ ...run, trials: [{ ...run.trials[0], truth: undefined, ...trial }] });
  const legend = (run) =>
    renderToString(TrialFigure({ run, after: 1 })).match(/(?<=>)(\w+ arm|as sent[^<]*|measured tip)(?=<)/g);

  expect(legend(run)).toEqual(['intact arm', 'damaged arm', 'measured tip']);
  expect(legend(changed({}))).toEqual(['intact arm', 'as sent', 'measured tip']);
  expect(legend(changed({ damage: 'none' }))).toEqual(['intact arm', 'measured tip']);
  expect(legend(changed({ jams: [{ joint: 1, degrees: 9 }] }))).toContain('as sent, with jams');
  expect(legend(changed({ damage: 'none', position: null, distance: null }))).toEqual(['intact arm']);
  expect(report({ run: changed({}), archive })).not.toContain('Ground truth');
});
