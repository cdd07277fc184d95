import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { serve, TARGET } from '../support/service.ts';
import { useBrowser } from './browser.ts';

describe.skipIf(lacks('chromium'))('in the history', () => {
  const open = useBrowser();

  test('a label of markup and a formula stays text in the page, the report and the CSV', async () => {
    const label = '=1+1<b id="mine">bold</b><script>console.log("ran")</script>';
    const api = await serve();
    const { page, press, fill, sees, download } = await open(api.url);
    await fill('Label', label);
    await press('Start');
    await sees('Recovered');
    await page.getByRole('link', { name: 'History' }).click();
    await page.getByRole('link', { name: label }).click();
    await page.getByRole('heading', { name: label }).waitFor();
    expect(await page.locator('#mine').count()).toBe(0);

    expect(Papa.parse((await download('CSV')).text, { header: true }).data[0].label).toBe(`'${label}`);

    const file = join(scratch(), 'report.html');
    copyFileSync((await download('Report')).path, file);
    const report = await open(pathToFileURL(file).href);
    expect(await report.page.locator('h1').textContent()).toBe(label);
    expect(await report.page.locator('#mine, script').count()).toBe(0);
    await report.expectAccessible();
  });

  test('two runs are compared side by side, and the figure on show is downloaded', async () => {
    const api = await serve();
    await api.put('/api/damage', { damage: 3 });
    for (const strategy of ['mboa', 'mboa-position']) await api.post('/api/runs?wait', { target: TARGET, strategy });
    const { page, press, sees, download, expectAccessible } = await open(`${api.url}/#/history`);
    await page.getByLabel('Compare mboa to').check();
    await page.getByLabel('Compare mboa-position to').check();
    await expectAccessible();
    await press('Compare runs');

    await sees(/^acquisition/);
    const figure = (strategy) => page.getByRole('img', { name: `${strategy}; damage` }).boundingBox();
    const [left, right] = [await figure('mboa'), await figure('mboa-position')];
    expect(right.y).toBe(left.y);
    expect(right.x).toBeGreaterThan(left.x + left.width);
    await page.getByRole('img', { name: 'Distance to the target' }).getByText('2. mboa-position').waitFor();
    await expectAccessible();

    await page.getByRole('slider').first().fill('1');
    expect(await download('SVG')).toMatchObject({
      name: expect.stringMatching(/-trial-1\.svg$/),
      text: expect.stringContaining('>Trial 1: '),
    });
  });

  test('a campaign appears as it is made, and opens with its chart, its pages of runs and its files', async () => {
    const api = await serve();
    const { page, press, sees, download, expectAccessible } = await open(`${api.url}/#/history`);
    await sees('None yet.');
    await api.post('/api/campaigns?wait', { strategies: ['mboa', 'random'], archive: api.archive, label: 'Night' });
    await page.getByRole('link', { name: 'Night' }).first().click();
    await sees('all 14 damages');
    await page.getByRole('checkbox').nth(14).waitFor();
    await expectAccessible();
    await press('Older runs');
    await page.getByRole('checkbox').nth(13).waitFor({ state: 'detached' });
    expect(await page.getByRole('checkbox').count()).toBe(13);

    expect((await download('CSV')).text.trim().split('\n')).toHaveLength(29);
    expect((await download('Report')).text).toContain('Trials by damage and strategy');
  });
});
