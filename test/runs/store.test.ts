import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseDamage } from '../../hal/model/damage.ts';
import { runSchema } from '../../src/api/runs.ts';
import { readArchive } from '../../src/archive/files.ts';
import { adapt } from '../../src/runs/adapt.ts';
import { runCsv } from '../../src/runs/export.ts';
import { createRun, observationsOf } from '../../src/runs/run.ts';
import { Database } from '../../src/runs/store/database.ts';
import { Store } from '../../src/runs/store.ts';
import { fixture, scratch } from '../support/cli.ts';
import { enabledRig, errorCode } from '../support/rigs.ts';

const archive = await readArchive(fixture('notebook-map-40.csv'));
const target = { x: 0, y: 0.62 };

function open(folder = scratch()) {
  const store = new Store(folder);
  onTestFinished(() => store.close());
  return store;
}

describe('the store', () => {
  it('gives back a run as it was made, refusals included', async () => {
    const store = open();
    const { rig } = await enabledRig('sim', { guard: true });
    await rig.setDamage(parseDamage('9'));
    const label = '=cmd|\'"; DROP TABLE runs; --';
    const run = await adapt(rig, {
      archive,
      target,
      strategy: 'random',
      maxTrials: 40,
      tolerance: 0.001,
      label,
      record: store.runs.save,
    });
    expect(run.refusals.length).toBeGreaterThan(0);
    expect(runSchema.parse(store.runs.get(run.id))).toEqual(run);
    expect(store.runs.getTrial(run.trials[3].id)).toEqual({ ...run.trials[3], run: run.id });
    expect(runCsv(run).split('\n')[1]).toContain(`${run.id},"'=cmd`);
  });

  it('pages newest first, with no gap or repeat while runs are added', async () => {
    const store = open();
    const { rig } = await enabledRig();
    const runs = Array.from({ length: 5 }, () => createRun(rig, { target }));
    for (const run of runs) store.runs.save(run);
    const first = store.runs.list({ limit: 3 });
    store.runs.save(createRun(rig, { target }));
    const second = store.runs.list({ limit: 3, cursor: first.next });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(runs.map(({ id }) => id).reverse());
    expect(second.next).toBeNull();
  });

  it("leaves another user's run alone while that user is there, and shows it as interrupted afterwards", async () => {
    const folder = scratch();
    const [first, second] = [open(folder), open(folder)];
    const run = createRun((await enabledRig()).rig, { target });
    first.runs.save(run);
    expect(second.runs.get(run.id).status).toBe('running');
    expect(() => second.runs.resume(run.id)).toThrow(/still there/);
    first.close();
    expect(second.runs.get(run.id).status).toBe('interrupted');
    expect(second.runs.resume(run.id).status).toBe('running');
  });

  it('when the disk is full, stops the run before it moves again and keeps every trial that was acknowledged', async () => {
    const store = open();
    const { rig } = await enabledRig();
    store.database.get(`PRAGMA max_page_count = ${store.database.get('PRAGMA page_count').page_count + 4}`);
    const heard = [];
    const options = { archive, target, strategy: 'random', tolerance: 1e-9, maxTrials: 500, record: store.runs.save };
    await expect(adapt(rig, { ...options, onAttempt: (trial) => heard.push(trial) })).rejects.toMatchObject(
      errorCode('store-failed'),
    );
    const run = store.runs.get(store.runs.list({ limit: 1 }).items[0].id);
    expect(heard.length).toBeGreaterThan(0);
    expect([run.status, run.trials.slice(0, heard.length)]).toEqual(['interrupted', heard]);
  });

  it('gives a run the history that it began with, even if the earlier run has gone on since', async () => {
    const store = open();
    const { rig } = await enabledRig();
    const earlier = await adapt(rig, {
      archive,
      target,
      strategy: 'random',
      maxTrials: 3,
      tolerance: 1e-9,
      record: store.runs.save,
    });
    const heir = createRun(rig, { target, continueFrom: earlier.id });
    expect(store.runs.historyOf(heir)).toEqual(observationsOf(earlier));
    expect(store.runs.historyOf({ ...heir, inherited: 2 })).toEqual(observationsOf(earlier).slice(0, 2));
  });

  it('refuses a store of a later version, untouched', () => {
    const folder = scratch();
    const database = new Database(join(folder, 'limber.sqlite'));
    database.run('PRAGMA user_version = 99');
    expect(() => new Store(folder)).toThrow(/newer Limber/);
    expect(database.get('PRAGMA user_version').user_version).toBe(99);
    database.close();
  });
});
