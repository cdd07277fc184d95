import { distance, radians } from '../../base/plane.ts';
import { runRequestSchema } from '../api/requests.ts';
import { centimetres, pointWords } from '../plots/words.ts';
import { defaultTarget } from '../runs/run.ts';
import type { Service } from '../server/service.ts';
import { attemptText, outcomeText } from './run-text.ts';

const JOINT = 2;
const LOCKED_DEGREES = 45;

/** Locks a servo and recovers, through the same calls as REST, and tells the story as it happens. */
export async function runDemo({ station, trials, runs, store }: Service, say: (line: string) => void): Promise<void> {
  const target = defaultTarget(station.rig.geometry);
  const reach = async (): Promise<void> => {
    const { position, missing } = await trials.perform({ target });
    say(
      position
        ? `  tip at ${pointWords(position)}, ${centimetres(distance(position, target))} from the target`
        : `  ${missing}`,
    );
  };

  say(`\n1. Mapping what the intact arm can do, in simulation (kept for next time).`);
  const { info } = await station.archive();
  say(`  ${info.cells.toLocaleString('en')} ways to place the tip`);

  say(`\n2. The intact arm reaches for ${pointWords(target)}.`);
  await reach();

  say(`\n3. Servo ${JOINT} locks at ${LOCKED_DEGREES}°. The same command now misses.`);
  await station.rig.lock(JOINT, radians(LOCKED_DEGREES));
  await reach();

  say('\n4. Limber is not told what broke. It sees only where the tip goes.');
  const { id } = await runs.start(runRequestSchema.parse({ target, mode: 'step', label: 'demo' }));
  for (let status = 'running'; status === 'running'; ) {
    const step = await runs.step(id);
    say(attemptText(step));
    status = step.runStatus;
  }
  say(`\n${outcomeText(store.runs.get(id))}`);
}
