import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quantile } from 'd3-array';
import { pino } from 'pino';
import { chromium, type Page } from 'playwright-core';
import { loadRigFile } from '../hal/rig-file.ts';
import type { Run } from '../src/api/runs.ts';
import { eliteCount } from '../src/archive/archive.ts';
import { ArchiveLibrary } from '../src/archive/library.ts';
import { grouped } from '../src/plots/words.ts';
import { startServer } from '../src/server/server.ts';

// A 20-trial `mboa` run on mock-serial, watched in headless Chromium with no GPU. The baseline is the rate at which the
// same browser gives frames to an empty page.
const RUN = { target: { x: 0, y: 0.62 }, strategy: 'mboa', tolerance: 0.001 };
const WATCH_MS = 5000;

/** The milliseconds from each frame to the next. */
function frameTimes(page: Page): Promise<number[]> {
  return page.evaluate(`new Promise((resolve) => {
    const times = [];
    requestAnimationFrame(function frame(time) {
      times.push(time);
      if (time - times[0] < ${WATCH_MS}) requestAnimationFrame(frame);
      else resolve(times.slice(1).map((time, index) => time - times[index]));
    });
  })`);
}

const rateOf = (times: number[]): number => (1000 * times.length) / times.reduce((sum, time) => sum + time);

async function measure(page: Page, dataDir: string, gridSize: number, baseline: number): Promise<string[]> {
  const file = await loadRigFile('mock-serial');
  const { id, archive } = await new ArchiveLibrary(dataDir).built({ gridSize });
  const log = pino({ level: 'silent' });
  const { url, close } = await startServer({ dataDir, rigs: [{ file, archive: id }], log, host: '127.0.0.1', port: 0 });
  const call = async (path: string, method = 'GET', body?: object): Promise<{ text: string; ms: number }> => {
    const began = performance.now();
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return { text, ms: performance.now() - began };
  };
  try {
    await call('damage', 'PUT', { damage: 10 });
    await page.goto(url);
    await page.locator('.map image').first().waitFor();
    const run: Run = JSON.parse((await call('runs', 'POST', RUN)).text);
    const times = await frameTimes(page);
    await call(`runs/${run.id}?wait`);
    await page.goto('about:blank');
    const report = await call(`runs/${run.id}/report`);
    const map = await call(`runs/${run.id}/map?after=10`);
    return [
      grouped(eliteCount(archive)),
      `${rateOf(times).toFixed(0)} (${(rateOf(times) / baseline).toFixed(2)})`,
      `${quantile(times, 0.95)?.toFixed(0)} ms`,
      `${map.ms.toFixed(0)} ms`,
      `${(Buffer.byteLength(report.text) / 1e6).toFixed(2)} MB in ${(report.ms / 1000).toFixed(1)} s`,
    ];
  } finally {
    await close();
  }
}

const dataDir = mkdtempSync(join(tmpdir(), 'limber-bench-'));
const browser = await chromium.launch({
  executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
});
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 880 } });
  const baseline = rateOf(await frameTimes(page));
  console.log("| cells | frames/s (÷ an empty page's) | 95th-percentile frame | a trial's map | 20-trial report |");
  console.log('|---|---|---|---|---|');
  for (const gridSize of [200, 600])
    console.log(`| ${(await measure(page, dataDir, gridSize, baseline)).join(' | ')} |`);
} finally {
  await browser.close();
  rmSync(dataDir, { recursive: true });
}
