import { describe, expect, it } from 'vitest';
import { parseDamage } from '../../hal/model/damage.ts';
import { readArchive } from '../../src/archive/files.ts';
import { adapt, finishRun } from '../../src/runs/adapt.ts';
import { RunLoop } from '../../src/runs/loop.ts';
import { replayRun } from '../../src/runs/replay.ts';
import { createRun } from '../../src/runs/run.ts';
import { fixture } from '../support/cli.ts';
import { enabledRig, QUICK } from '../support/rigs.ts';
import { until } from '../support/until.ts';

const archive = await readArchive(fixture('notebook-map-40.csv'));
const target = { x: 0, y: 0.62 };
const straight = Array(8).fill(0.5);
const swung = straight.with(0, 1);
const knotted = Array(8).fill(1);

function scripted(rig, proposals, options = {}) {
  const told = [];
  const strategy = {
    ask: () => proposals[Math.min(told.length, proposals.length - 1)],
    tell: (seen) => void told.push(seen),
  };
  return { told, loop: new RunLoop(createRun(rig, { target, ...options }), { arm: rig.claim('a run'), strategy }) };
}

describe('the run loop', () => {
  it('records the intent before the arm moves, and the result before the strategy or anyone else hears', async () => {
    const { rig, bench } = await enabledRig();
    const events = [];
    const loop = new RunLoop(createRun(rig, { target, maxTrials: 1 }), {
      arm: rig.claim('a run'),
      strategy: { ask: () => ({ controller: swung }), tell: (seen) => void events.push(Object.keys(seen)) },
      record: async (run, trial) => void events.push([run.status, trial.position !== null, bench.arm.shaft(0) > 0]),
      onAttempt: () => events.push('heard'),
    });
    await loop.finish();
    expect(events).toEqual([['running', false, false], ['exhausted', true, true], ['controller', 'position'], 'heard']);
  });

  it('keeps a refusal apart from the trials, and goes on', async () => {
    const { rig } = await enabledRig('sim', { guard: true });
    const { loop, told } = scripted(rig, [{ controller: knotted }, { controller: straight }], { maxTrials: 1 });
    expect(await loop.finish()).toMatchObject({
      status: 'recovered',
      trials: [{ number: 1 }],
      refusals: [{ afterTrial: 0 }],
    });
    expect(told[0]).toEqual({ controller: knotted, position: null, missing: 'refused' });
  });

  it('ends after 50 refusals in a row', async () => {
    const { rig } = await enabledRig('sim', { guard: true });
    const run = await scripted(rig, [{ controller: knotted }]).loop.finish();
    expect([run.status, run.trials.length, run.refusals.length]).toEqual(['exhausted', 0, 50]);
  });

  it('tries the closest pose before it calls a target unreachable', async () => {
    const { rig } = await enabledRig();
    const run = await scripted(rig, [{ controller: swung, unreachable: true }]).loop.finish();
    expect(run).toMatchObject({ status: 'unreachable', closest: { number: 1, controller: swung } });
  });

  it('hears a timer even on an arm that never waits', async () => {
    const { rig } = await enabledRig();
    const run = await adapt(rig, {
      archive,
      target,
      strategy: 'random',
      tolerance: 1e-9,
      maxTrials: 1000,
      signal: AbortSignal.timeout(1),
    });
    expect(run.status).toBe('cancelled');
  });

  it('moves nothing for a run that was ended while its strategy was thinking', async () => {
    const { rig } = await enabledRig();
    const ask = () => loop.setStatus('cancelled').then(() => ({ controller: swung }));
    const loop = new RunLoop(createRun(rig, { target }), { arm: rig.claim('a run'), strategy: { ask, tell() {} } });
    expect((await loop.finish()).trials).toEqual([]);
  });

  it('pauses, and says why, when the marker stays hidden', async () => {
    const { rig } = await enabledRig('mock-serial', {
      ...QUICK,
      tracker: { ...QUICK.tracker, timeoutMs: 50 },
      virtual: { tracker: { glitch: 'hidden', rate: 250 } },
    });
    const run = await adapt(rig, { archive, target, strategy: 'mboa' });
    expect(run).toMatchObject({
      status: 'paused',
      reason: expect.stringMatching(/3 trials in a row had no measurement/),
    });
    expect(run.trials).toMatchObject(Array(3).fill({ position: null, distance: null, missing: expect.any(String) }));
  });

  it.each([
    ['cancelled', ({ cancel }) => cancel.abort()],
    ['interrupted', ({ rig }) => rig.stop()],
    ['faulted', ({ bench }) => bench.wires.servos.reboot()],
  ])('ends as %s in the middle of a move, and keeps that trial', async (status, disturb) => {
    const { rig, bench } = await enabledRig('mock-serial', { ...QUICK, speed: 5 });
    const { loop, told } = scripted(rig, [{ controller: swung }]);
    const cancel = new AbortController();
    const ended = loop.finish(cancel.signal).catch(() => {});
    await until(() => expect(bench.arm.jointAngles()[0]).toBeGreaterThan(0));
    await disturb({ rig, bench, cancel });
    await ended;
    expect([loop.run, told]).toMatchObject([{ status, trials: [{ unfinished: true, position: null }] }, []]);
  });

  it.each(['mboa', 'mboa-position', 'visual-servo', 'random'])(
    '%s chooses after an interruption what it would have chosen',
    async (strategy) => {
      const { rig } = await enabledRig('sim', { guard: true });
      await rig.setDamage(parseDamage('9'));
      const options = { archive, target: { x: 0.1, y: 0.4 }, strategy, tolerance: 1e-7, maxTrials: 6, seed: 3 };
      const whole = await adapt(rig, options);
      const unfinished = { ...whole.trials[2], position: null, distance: null, unfinished: true };
      const refusals = whole.refusals.filter(({ afterTrial }) => afterTrial <= 2);
      const broken = {
        ...whole,
        status: 'running',
        maxTrials: 7,
        trials: [...whole.trials.slice(0, 2), unfinished],
        refusals,
      };
      const resumed = await finishRun(rig, broken, { archive });
      const chosen = ({ trials }) => trials.filter((trial) => !trial.unfinished).map(({ controller }) => controller);
      expect(chosen(resumed)).toEqual(chosen(whole));
      expect(replayRun(resumed, archive).repeats).toBe(true);
      expect(replayRun({ ...resumed, trials: resumed.trials.slice(1) }, archive).repeats).toBe(false);
    },
  );
});
