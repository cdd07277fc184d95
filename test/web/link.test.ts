import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { serve, smallArchiveFile, spawnService } from '../support/service.ts';
import { useBrowser } from './browser.ts';

/** Chromium itself logs each request that the network fails. */
const NETWORK_ERRORS = /^Failed to load resource: net::ERR_/;

/** A link to the service that can fall silent without closing, as a pulled cable or lost Wi-Fi does. */
async function cableTo(url) {
  const cable = { pulled: false };
  const server = createServer((near) => {
    const far = connect(new URL(url).port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (bytes) => cable.pulled || to.write(bytes));
      from.on('error', () => {}).on('close', () => to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(cable, { url: `http://127.0.0.1:${server.address().port}` });
}

describe.skipIf(lacks('chromium'))('the link to the service', () => {
  const open = useBrowser();

  test('when the service is killed nothing looks live, and after its restart the run waits to be resumed', async () => {
    const args = ['--data-dir', scratch(), '--archive', await smallArchiveFile(), '--log-level', 'silent'];
    const first = await spawnService(args);
    const { page, button, press, sees, servo, showsState, expectAccessible } = await open(first.url, {
      tolerated: NETWORK_ERRORS,
    });
    await first.put('/api/damage', { damage: 3 });
    await press('Step');
    await sees('Running, after 1 trial');

    first.child.kill('SIGKILL');
    await sees('No connection to the service since');
    await showsState('unknown');
    await sees('last known pose');
    await sees('Running, after 1 trial, when last heard');
    expect(await servo(2).innerText()).toBe('Joint 2\n–\nunknown');
    expect(await button('Step').isDisabled()).toBe(true);
    await page.keyboard.press('Escape');
    await sees('The service has not answered the stop. Cut the power');
    await expectAccessible();

    const second = await spawnService([...args, '--port', new URL(first.url).port]);
    await showsState('ready');
    await sees('Interrupted after 1 trial');
    expect(await page.getByText('No connection').count()).toBe(0);
    expect(await second.rig()).toMatchObject({ owner: null, damage: 'none' });
    await press('Resume');
    await servo(2).getByText('stuck at 45°').waitFor();
    await press('Step');
    await sees(/(Recovered in|Running, after) 2 trials/);
  });

  test('a link that falls silent is shown as lost, and what was pressed meanwhile is not sent later', async () => {
    const api = await serve();
    const cable = await cableTo(api.url);
    const { button, sees, showsState } = await open(cable.url, { tolerated: NETWORK_ERRORS });
    await button('Start').click({ trial: true });
    cable.pulled = true;
    await button('Start').dispatchEvent('click');
    await sees('No connection to the service since');
    await sees('The request is not repeated.');

    cable.pulled = false;
    await button('Start').click({ trial: true });
    await showsState('ready');
    expect((await api.get('/api/runs')).body.items).toEqual([]);
  });

  test('a token is asked for once, serves downloads too, and is never part of a URL', async () => {
    const token = 'only-for-this-test';
    const api = await serve({ token });
    const { page, press, fill, sees, download, expectAccessible } = await open(api.url, { tolerated: /status of 401/ });
    const urls = [];
    page.on('request', (request) => urls.push(request.url()));
    await fill('Token', 'wrong');
    await press('Connect');
    await sees('That token is wrong.');
    await expectAccessible();
    await fill('Token', ` ${token} `);
    await press('Connect');
    await press('Start');
    await sees('Recovered in 1 trial');

    await page.reload();
    expect((await download('CSV')).text).toContain('mboa-position');
    expect(urls.filter((url) => url.includes(token))).toEqual([]);
  });
});
