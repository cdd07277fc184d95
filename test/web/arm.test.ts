import { describe, expect, test } from 'vitest';
import { degrees, distance } from '../../base/plane.ts';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { describeRig } from '../../hal/rig-file.ts';
import { lacks } from '../support/programs.ts';
import { builtIn, quickSerial, serve, slowSerial } from '../support/service.ts';
import { until } from '../support/until.ts';
import { TABLET, useBrowser } from './browser.ts';

describe.skipIf(lacks('chromium'))('at the arm', () => {
  const open = useBrowser();
  const newestRun = async (api) => (await api.get(`/api/runs/${(await api.get('/api/runs')).body.items[0].id}`)).body;

  test('the operator locks a servo, clicks a target, recovers, looks back and downloads the trials', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const { page, press, sees, servo, download, expectAccessible } = await open(api.url);

    await page.locator('.joint').nth(2).click();
    await expectAccessible();
    await press('Lock');
    await servo(2).getByText('stuck at 45°').waitFor();
    await servo(2).getByText('45.0°').waitFor();

    // The frame spans ±0.7 m, so this is (−0.28, 0.42).
    const { width } = await page.locator('.picker').boundingBox();
    await page.locator('.picker').click({ position: { x: 0.3 * width, y: 0.2 * width } });
    await press('Start');
    await sees(/Recovered in \d trials/);
    const run = await newestRun(api);
    expect(distance(run.target, { x: -0.28, y: 0.42 })).toBeLessThan(0.006);
    expect(distance(api.service.station.bench.arm.tip(), run.target)).toBeLessThan(0.055);
    await sees(run.belief.summary);
    await expectAccessible();

    await page.getByRole('slider').fill('1');
    await sees('Looking back: not the live arm');
    await sees('next choice');
    expect(await page.locator('.joint').count()).toBe(0);
    await page.getByRole('slider').press('End');
    await page.locator('.joint').first().waitFor();

    const csv = await download('CSV');
    expect(csv.name).toBe(`${run.id}.csv`);
    expect(csv.text).toBe((await api.get(`/api/runs/${run.id}/export`)).text);

    await page.getByLabel('Target x (m)').fill('0.2');
    await page.getByLabel('Keep what the last run learned').check();
    await press('Start');
    await until(async () => expect(await newestRun(api)).toMatchObject({ continueFrom: run.id, target: { x: 0.2 } }));
  });

  test('Escape stops a move under way even from inside a field, and only reset and enable free the arm', async () => {
    const api = await serve({ rigs: [slowSerial()] });
    const { page, button, press, fill, sees, showsState, servo, expectAccessible } = await open(api.url);
    await fill('Target x (m)', '0,3');
    await fill('Target y (m)', 0.1);
    await press('Start');
    await showsState('moving');
    const shape = () => page.locator('.arm path').first().getAttribute('d');
    const before = await shape();
    await until(async () => expect(await shape()).not.toBe(before));

    await servo(1).click();
    await page.getByLabel('Degrees').press('Escape');
    await showsState('stopped');
    await sees('Interrupted after 1 trial');
    const { arm } = api.service.station.bench;
    const halted = arm.jointAngles();
    expect((await newestRun(api)).trials).toMatchObject([{ position: null }]);
    expect(await button('Start').isDisabled()).toBe(true);
    await expectAccessible();

    await press('Reset');
    await showsState('disabled');
    await press('Enable');
    await showsState('ready');
    for (const [joint, angle] of arm.jointAngles().entries()) expect(degrees(angle - halted[joint])).toBeCloseTo(0, 1);
    expect((await newestRun(api)).status).toBe('interrupted');
  });

  test('a run is paused, stepped, resumed and cancelled', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const { page, button, press, fill, sees } = await open(api.url);
    await page.getByLabel('Strategy').selectOption('random');
    await fill('Within (cm)', 0.0001);
    await fill('Most trials', 1000);
    await press('Start');
    await press('Pause');
    await button('Step').click({ trial: true });
    const paused = (await api.get(`/api/runs/${(await api.rig()).run}?wait`)).body.trials.length;
    await press('Step');
    await sees(`Paused after ${paused + 1} trial`);
    await press('Resume');
    await sees('Running');
    await press('Cancel');
    await sees('Cancelled after');
    expect(await api.rig()).toMatchObject({ owner: null });
  });

  test('by keyboard alone, a joint is offset, a run stepped once, the joint repaired and the arm stopped', async () => {
    const api = await serve();
    const { page, button, sees, servo, showsState } = await open(api.url);
    const tabTo = async (control) => {
      await control.waitFor();
      for (let presses = 0; !(await control.evaluate((element) => element.matches(':focus'))); presses++) {
        expect(presses).toBeLessThan(60);
        await page.keyboard.press('Tab');
      }
    };
    const use = async (control) => {
      await tabTo(control);
      await until(async () => expect(await control.isEnabled()).toBe(true));
      await page.keyboard.press('Enter');
    };

    await api.put('/api/servos/0/lock', { degrees: 10 });
    await servo(0).getByText('stuck at 10°').waitFor();
    await use(servo(3));
    await tabTo(page.getByLabel('Degrees'));
    await page.keyboard.type('-30');
    await use(button('Offset'));
    await servo(3).getByText('offset by −30°').waitFor();
    expect((await api.rig()).damage).toBe('stuck:0:10,offset:3:-30');

    await tabTo(page.getByLabel('Target x (m)'));
    await page.keyboard.press('Enter');
    await use(button('Step'));
    await sees('Running, after 1 trial');
    expect((await api.get('/api/runs')).body.items).toMatchObject([{ mode: 'step', trialCount: 1 }]);

    await use(servo(3));
    await use(button('Repair'));
    await until(async () => expect((await api.rig()).damage).toBe('stuck:0:10'));
    await use(button('Stop Esc'));
    await showsState('stopped');
  });

  test('a mistyped number starts nothing, and a move that the guard refuses says why', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const { page, button, press, fill, servo } = await open(api.url, { tolerated: /status of 422/ });
    await button('Start').click({ trial: true });
    await fill('Target x (m)', '0.3.1');
    expect(await button('Start').isDisabled()).toBe(true);

    await servo(2).click();
    await fill('Degrees', 175);
    await press('Lock');
    await page
      .getByRole('alert')
      .getByText(/joint 2/i)
      .waitFor();
    expect((await api.rig()).damage).toBe('none');
  });

  test('on a tablet, the rig is switched, its servos and packets show, and Stop stays in view', async () => {
    const api = await serve({ rigs: [builtIn('sim'), builtIn('mock-dynamixel2')] });
    // Health is rightly 503 for the moment in which no rig is connected.
    const { page, button, sees, servo, showsState, expectAccessible } = await open(api.url, {
      ...TABLET,
      tolerated: /status of 503/,
    });
    await page.getByLabel('Rig', { exact: true }).selectOption('mock-dynamixel2');
    await button('Switch from sim').waitFor();
    expect((await api.rig()).name).toBe('sim');
    await button('Switch from sim').tap();
    await servo(7)
      .getByText(/V, \d+ °C/)
      .waitFor();
    await sees('sees the tip');
    await page.getByText('Packet trace').tap();
    await sees(/^fffffd00/);
    await expectAccessible();

    await page.evaluate('scrollTo(0, document.body.scrollHeight)');
    expect(await page.evaluate('[scrollY > 0, document.documentElement.scrollWidth]')).toEqual([true, 768]);
    const { x, y, height } = await button('Stop Esc').boundingBox();
    expect(height).toBeGreaterThanOrEqual(44);
    await page.touchscreen.tap(x + 20, y + 20);
    await showsState('stopped');
  });

  test('an arm without feedback is enabled only once it is said to be at rest, and an unconfirmed stop is an alarm', async () => {
    const file = describeRig({ ...BUILT_IN_RIGS['mock-firmata'], name: 'bench' });
    const api = await serve({ rigs: [file] });
    const { page, button, press, sees, servo, showsState } = await open(api.url, { tolerated: /status of 503/ });
    await servo(0).getByText('no feedback').waitFor();
    expect(await button('Enable').isDisabled()).toBe(true);
    await page.getByLabel('I have put the arm in its rest pose').check();
    await press('Enable');
    await showsState('ready');
    await sees('arm now, as sent');
    api.service.station.bench.wires.servos.glitches.filter = () => false;
    await press('Stop Esc');
    await sees('the device did not confirm it. Cut the power');
  });

  test('a pulled servo cable shows as a fault, with its cause', async () => {
    const api = await serve({ rigs: [quickSerial()] });
    const { sees, servo, showsState } = await open(api.url, { tolerated: /status of 503/ });
    await servo(0).getByText('OK').waitFor();
    api.service.station.bench.wires.servos.unplug();
    await showsState('faulted');
    await sees((await api.rig()).fault.detail);
    await servo(0).getByText('OK').waitFor({ state: 'detached' });
  });
});
