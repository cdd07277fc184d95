import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readArchive } from '../../src/archive/files.ts';
import { ArchiveLibrary } from '../../src/archive/library.ts';
import { createCampaign } from '../../src/runs/campaign/plan.ts';
import { CANCELLED, runCampaign } from '../../src/runs/campaign/run.ts';
import { campaignResult } from '../../src/runs/campaign/statistics.ts';
import { Store } from '../../src/runs/store.ts';
import { fixture, scratch } from '../support/cli.ts';
import { enabledRig, QUICK } from '../support/rigs.ts';

const NOISY = { servos: { driver: 'sim', bias: 1 }, tracker: { driver: 'sim', noise: 0.002 } };

async function lab(name, changes) {
  const folder = scratch();
  const [store, library] = [new Store(folder), new ArchiveLibrary(folder)];
  onTestFinished(() => store.close());
  const archive = await library.add(await readArchive(fixture('notebook-map-40.csv')));
  const context = { store, library, ...(await enabledRig(name, changes)) };
  const outcomes = ({ id }) => store.campaigns.results(id).map(({ run, ...row }) => row);
  return { ...context, context, archive, outcomes };
}

describe('a simulated campaign', () => {
  it('gives the same results on any number of workers, and when it is cancelled and resumed', async () => {
    const { context, file, store, archive, outcomes } = await lab('sim', NOISY);
    const options = { archive, seeds: 2, strategies: ['mboa', 'visual-servo'] };
    const whole = await runCampaign(createCampaign(file, options), { ...context, workers: 1 });
    expect(whole).toMatchObject({ status: 'finished', done: 56, total: 56 });

    const cancel = new AbortController();
    const onChange = ({ done }) => done > 0 && cancel.abort(CANCELLED);
    const broken = await runCampaign(createCampaign(file, options), {
      ...context,
      workers: 2,
      signal: cancel.signal,
      onChange,
    });
    expect([broken.status, broken.done < 56]).toEqual(['cancelled', true]);
    await runCampaign(store.campaigns.resume(broken.id), { ...context, workers: 2 });
    expect(outcomes(broken)).toEqual(outcomes(whole));
    expect(
      outcomes(whole).every(
        ({ distance, trueDistance }) => distance !== trueDistance && Math.abs(distance - trueDistance) < 0.012,
      ),
    ).toBe(true);
  });

  it('does not resume on an arm with other links', async () => {
    const { context, file, archive } = await lab('sim');
    const longer = await enabledRig('sim', { geometry: { links: Array(8).fill(0.1) } });
    await expect(runCampaign(createCampaign(file, { archive }), { ...context, ...longer })).rejects.toThrow(
      /links have changed/,
    );
  });

  it('builds an archive for each seed unless it is given one', async () => {
    const { context, file, store } = await lab('sim');
    const { id } = await runCampaign(
      createCampaign(file, { seeds: 2, damages: ['3', '4'], evaluations: 20_000 }),
      context,
    );
    const { items } = store.runs.list({ campaign: id, limit: 10 });
    expect([items.length, new Set(items.map(({ archive }) => archive)).size]).toEqual([4, 2]);
    expect(store.runs.list({ campaign: 'none', limit: 10 }).items).toEqual([]);
  });

  it('refuses a bad damage, a target in centimetres and too many runs before it starts', async () => {
    const { file } = await enabledRig();
    expect(() => createCampaign(file, { damages: ['stuck:9:0'] })).toThrow(/no joint 9/);
    expect(() => createCampaign(file, { targets: [{ x: 20, y: 40 }] })).toThrow(/Units are metres/);
    expect(() => createCampaign(file, { seeds: 1000, targets: Array(10).fill({ x: 0, y: 0.5 }) })).toThrow(
      /at most 100000 runs/,
    );
  });
});

describe('a campaign on hardware', () => {
  const options = { damages: ['0', '1', '2', '3', '4'], targets: [{ x: 0.1, y: 0.5 }] };

  it('shuffles its runs, and ends repaired and parked with torque off', async () => {
    const { context, file, store, archive, rig, bench, outcomes } = await lab('mock-serial', QUICK);
    const campaign = await runCampaign(createCampaign(file, { ...options, archive }), context);
    expect(outcomes(campaign).map(({ status }) => status)).toEqual(Array(5).fill('recovered'));
    const order = store.runs.list({ limit: 5 }).items.map(({ damage }) => damage);
    expect(order.reverse()).not.toEqual(campaign.damages);
    expect([rig.state, rig.damage, bench.arm.jointAngles()]).toEqual(['disabled', [], Array(8).fill(0)]);
  });

  it('runs beside a wall, with a fixed joint, where neither the damage nor the nearest elite fits at first', async () => {
    const geometry = { keepOuts: [{ x: { min: 0.25, max: 0.5 }, y: { min: -1, max: 1 } }] };
    const joints = Array.from({ length: 8 }, (_, joint) => ({
      min: -140,
      max: 140,
      fixedAt: joint === 5 ? 30 : undefined,
    }));
    const { context, file, archive, outcomes } = await lab('mock-serial', { ...QUICK, geometry, joints });
    const campaign = await runCampaign(
      createCampaign(file, { damages: ['3'], targets: [{ x: 0.2, y: 0.5 }], archive }),
      context,
    );
    expect(outcomes(campaign)).toMatchObject([{ status: 'recovered' }]);
    expect(() => createCampaign(file, { damages: ['0'] })).toThrow(/joint 5 is fixed in place/);
    expect(() => createCampaign(file, { damages: ['stuck:1:150'] })).toThrow(/stops at -140° and 140°/);
  });

  it('stops, parked, when the intact arm has drifted', async () => {
    const { context, file, archive, rig, bench } = await lab('mock-serial', QUICK);
    const campaign = createCampaign(file, { ...options, archive });
    const onChange = ({ done }) => Object.assign(bench.arm.mountings[1], { zero: done > 0 ? 0.05 : 0 });
    await expect(runCampaign(campaign, { ...context, onChange })).rejects.toThrow(/drifted by 2\.\d cm/);
    expect([campaign.status, campaign.done, rig.state]).toEqual(['faulted', 1, 'disabled']);
  });

  it('loses one run to a hidden marker, and waits for it and for a warm servo', async () => {
    const { context, file, store, archive, rig } = await lab('mock-serial', QUICK);
    const campaign = createCampaign(file, { ...options, archive });
    vi.spyOn(rig.parts.servos, 'status').mockResolvedValueOnce([{ angle: 0, warm: true }]);
    const reasons = [];
    const seen = file.settings.virtual.tracker;
    const onChange = ({ done, reason }) => {
      if (reason) reasons.push(reason);
      if (reason && done === 1) seen.glitch = undefined;
    };
    const onAttempt = () => Object.assign(seen, campaign.done === 0 && { glitch: 'hidden' });
    await runCampaign(campaign, { ...context, onChange, onAttempt });
    expect(reasons).toEqual([expect.stringMatching(/joint 0 is warm/), expect.stringMatching(/^Waiting: .*marker/)]);
    expect(campaignResult(campaign, store.campaigns.results(campaign.id)).byStrategy).toMatchObject([
      { runs: 4, lost: 1 },
    ]);
  });
});

describe("a campaign's table", () => {
  it('has the textbook intervals, and charges a failure the whole budget and one', () => {
    const row = (trials, status = 'recovered') => ({
      strategy: 'mboa',
      damage: 'none',
      status,
      trials,
      distance: 0.01,
      trueDistance: null,
    });
    const rows = [...[1, 2, 3, 4, 5, 6, 7, 8].map((trials) => row(trials)), row(2, 'unreachable'), row(9, 'exhausted')];
    const [table] = campaignResult({ strategies: ['mboa'], damages: ['none'], maxTrials: 9 }, rows).byStrategy;
    const near = (value, low, high) => ({
      value: expect.closeTo(value, 3),
      low: expect.closeTo(low, 3),
      high: expect.closeTo(high, 3),
    });
    // The mean's half-width is t(9) · s / √10 = 2.26216 · 3.16930 / 3.16228.
    expect(table).toMatchObject({
      successRate: near(0.8, 0.4902, 0.9433),
      meanTrials: near(5.6, 3.3328, 7.8672),
      medianTrials: near(5.5, 2, 10),
      meanTrueDistance: null,
    });
  });
});
