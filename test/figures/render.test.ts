import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { h } from 'preact';
import { expect, test } from 'vitest';
import { renderFigure, renderReport, writeFigure } from '../../src/figures/render.ts';
import { LineChart } from '../../src/plots/line-chart.tsx';
import { ReportPage } from '../../src/plots/report-page.tsx';
import { scratch } from '../support/cli.ts';

const chart = (title, ys = [3, 1, 2], more = {}) =>
  h(LineChart, { title, xLabel: 'x', yLabel: 'y', series: [{ points: ys.map((y, x) => ({ x, y })) }], ...more });

test('the extension chooses between SVG and a PNG of 300 dots an inch', async () => {
  const folder = scratch();
  await writeFigure(join(folder, 'a.svg'), chart('Title'));
  await writeFigure(join(folder, 'a.PNG'), chart('Title'));
  expect(readFileSync(join(folder, 'a.svg'), 'utf8')).toMatch(/^<svg xmlns=.*>Title</);
  expect(decode(readFileSync(join(folder, 'a.PNG')))).toMatchObject({ width: 1750, height: 1000 });
  await expect(writeFigure(join(folder, 'a.pdf'), chart('Title'))).rejects.toMatchObject({ code: 'bad-input' });
});

test("a PNG shows its text, Greek letters too, without the machine's fonts", async () => {
  const images = await Promise.all(['μ', 'κ', 'σ'].map((title) => renderFigure(chart(title), 'png')));
  expect(new Set(images.map((image) => image.toString('base64'))).size).toBe(3);
});

test('markup and control characters in a title stay harmless text', async () => {
  const title = '<script>"&\0\x1b';
  expect(await renderFigure(chart(title), 'svg')).toContain('&lt;script>&quot;&amp;  <');
  expect(decode(await renderFigure(chart(title), 'png')).width).toBe(1750);
  expect(renderReport(h(ReportPage, { title }))).not.toContain('<script');
});

test.each([[[]], [[5]], [[0, 0]], [[1, Number.NaN, 2]]])(
  'a chart of %j is valid SVG with finite coordinates',
  async (ys) => {
    for (const logY of [false, true]) {
      expect(await renderFigure(chart('Title', ys, { logY }), 'svg')).not.toMatch(/NaN|Infinity/);
      await renderFigure(chart('Title', ys, { logY }), 'png');
    }
  },
);
