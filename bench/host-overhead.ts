import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { degrees, radians } from '../base/plane.ts';
import { BUILT_IN_RIGS } from '../hal/built-in-rigs.ts';
import { openRig } from '../hal/open-rig.ts';
import { describeRig } from '../hal/rig-file.ts';
import { ArchiveLibrary } from '../src/archive/library.ts';
import { adapt, type RunContext } from '../src/runs/adapt.ts';
import { Store } from '../src/runs/store.ts';

// Whole runs as `limber adapt` makes them: the default archive and strategy, the guard, the driver and the store. The
// host is charged with all of their time but the ideal motion, the settling and the wait for the tracker. Mock wires are
// instant and no wire time is allowed for, and the virtual devices' own work is charged too: both count against the host.
const TARGETS = [
  { x: 0, y: 0.58 },
  { x: -0.3, y: 0.35 },
  { x: 0.4, y: 0.2 },
  { x: -0.15, y: 0.5 },
  { x: 0.25, y: 0.45 },
];

const REAL_RIG = describeRig({ servos: { driver: 'line', port: 'any' }, tracker: { driver: 'line', port: 'any' } });

async function measure(name: string, library: ArchiveLibrary, store: Store): Promise<(string | number)[]> {
  const rig = await openRig(name);
  const { archive } = await library.built({ geometry: rig.geometry });
  await rig.lock(2, radians(45));

  const ms = { runs: 0, driver: 0, tracker: 0, store: 0 };
  const timed = async <Result>(account: keyof typeof ms, work: () => Result | Promise<Result>): Promise<Result> => {
    const began = performance.now();
    const result = await work();
    ms[account] += performance.now() - began;
    return result;
  };
  const { servos, tracker, speed, settleMs } = rig.parts;
  const [move, read] = [servos.move.bind(servos), tracker.read.bind(tracker)];
  let turned = 0;
  servos.move = (goal, options) => {
    turned += Math.max(...(servos.pose() ?? goal).map((angle, joint) => Math.abs(goal[joint] - angle)));
    return timed('driver', () => move(goal, options));
  };
  tracker.read = (signal) => timed('tracker', () => read(signal));
  const record: RunContext['record'] = (...saved) => timed('store', () => store.runs.save(...saved));

  let trials = 0;
  for (const target of TARGETS)
    trials += (await timed('runs', () => adapt(rig, { archive, target, record }))).trials.length;
  await rig.close();

  const motion = (1000 * turned) / speed;
  const arm = motion + trials * settleMs;
  const realArm = (1000 * degrees(turned)) / REAL_RIG.settings.speed + trials * REAL_RIG.settings.settleMs;
  const host = ms.runs - arm - ms.tracker;
  const driver = ms.driver - motion;
  const perTrial = [arm, driver, ms.store, host - driver - ms.store].map((total) => (total / trials).toFixed(1));
  return [`\`${name}\``, ...perTrial, ...[arm, realArm].map((total) => `${((100 * host) / total).toFixed(1)}%`)];
}

const mocks = Object.keys(BUILT_IN_RIGS).filter((name) => BUILT_IN_RIGS[name].virtual);
const dataDir = mkdtempSync(join(tmpdir(), 'limber-bench-'));
const [library, store] = [new ArchiveLibrary(dataDir), new Store(dataDir)];
try {
  // Lets the JavaScript engine compile the strategy, as it has in a service that has been running.
  for (let round = 0; round < 5; round++) await measure('sim', library, store);
  console.log(
    "| rig | motion and settling (ms) | driver (ms) | store (ms) | strategy and guard (ms) | host adds | at a rig file's defaults |",
  );
  console.log('|---|---|---|---|---|---|---|');
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : mocks) {
    console.log(`| ${(await measure(name, library, store)).join(' | ')} |`);
  }
} finally {
  store.close();
  rmSync(dataDir, { recursive: true });
}
