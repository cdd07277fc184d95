import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findProgram } from '../support/programs.ts';

const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

export const TABLET = { viewport: { width: 768, height: 1024 }, hasTouch: true, isMobile: true };

/** Starts Chromium for a suite, and gives the function that opens a page in it. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findProgram('chromium'), args: [LOOPBACK_ONLY] });
  });
  afterAll(() => browser?.close());

  /** The test fails if the page logs anything that is not `tolerated`, or asks any other origin for anything. */
  return async (url, { tolerated = /$^/, ...options } = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const complaints = [];
    page.on('console', (message) => tolerated.test(message.text()) || complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(String(error)));
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) complaints.push(`asked for ${request.url()}`);
    });
    onTestFinished(async () => {
      const heard = [...complaints];
      await context.close();
      expect(heard).toEqual([]);
    });
    await page.goto(url);
    return { page, ...handsOn(page) };
  };
}

function handsOn(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  return {
    button,
    press: (name) => button(name).click(),
    fill: (label, text) => page.getByLabel(label, { exact: true }).fill(String(text)),
    sees: (text) => page.getByText(text).first().waitFor(),
    showsState: (state) => page.getByRole('status', { name: 'Rig state' }).getByText(state).waitFor(),
    servo: (joint) => page.getByRole('button', { name: new RegExp(`^Joint ${joint}`) }),
    async download(kind) {
      const [file] = await Promise.all([page.waitForEvent('download'), button(`Download ${kind}`).first().click()]);
      return { name: file.suggestedFilename(), path: await file.path(), text: readFileSync(await file.path(), 'utf8') };
    },
    async expectAccessible() {
      await page.evaluate(axe.source);
      const { violations, passes } = await page.evaluate('axe.run()');
      expect(passes.length).toBeGreaterThan(5);
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    },
  };
}
