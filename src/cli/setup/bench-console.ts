import { createInterface } from 'node:readline';
import { InvalidArgumentError } from 'commander';
import { hasCode, LimberError } from '../../../base/errors.ts';
import { radians } from '../../../base/plane.ts';
import type { Hands, Sight } from '../../../hal/virtual/emulator/hands.ts';
import { integer } from '../arguments.ts';
import { note } from '../output.ts';
import { angle } from './arguments.ts';

export const BENCH_COMMANDS = 'look, jam JOINT [DEGREES], free JOINT, turn JOINT DEGREES, rest';
const GLANCE_MS = 200;

/**
 * Does what is typed on stdin, and answers each line with a sight of the arm. A person is also shown the arm whenever it
 * has come to a halt. Returns the function that ends this.
 */
export function attendBench(hands: Hands, json: boolean): () => void {
  let shown = '';
  const show = (): void => {
    const sight = hands.look();
    shown = sightText(sight);
    // Without --json, stdout holds only the rig file, so that it can be redirected.
    if (json) console.log(JSON.stringify(sight));
    else note(shown);
  };
  const input = createInterface({ input: process.stdin }).on('line', (line) => {
    try {
      obey(hands, line);
      show();
    } catch (error) {
      if (!(error instanceof InvalidArgumentError || hasCode(error, 'bad-input', 'wrong-state'))) throw error;
      if (json) console.log(JSON.stringify({ error: error.message }));
      else note(error.message);
    }
  });

  let glanced = '';
  const glance = (): void => {
    const text = sightText(hands.look());
    if (text === glanced && text !== shown) show();
    glanced = text;
  };
  const glancing = json ? undefined : setInterval(glance, GLANCE_MS);
  return () => {
    clearInterval(glancing);
    input.close();
    process.stdin.destroy();
  };
}

function obey(hands: Hands, line: string): void {
  const [verb, ...words] = line.trim().toLowerCase().split(/\s+/);
  const joint = (): number => integer(words[0]);
  const turn = (): number => radians(angle(words[1]));
  const actions: Record<string, () => void> = {
    '/0': () => {},
    'look/0': () => {},
    'rest/0': () => hands.rest(),
    'jam/1': () => hands.jam(joint()),
    'jam/2': () => hands.jam(joint(), turn()),
    'free/1': () => hands.free(joint()),
    'turn/2': () => hands.turn(joint(), turn()),
  };
  const action = actions[`${verb}/${words.length}`];
  if (!action) throw new LimberError('bad-input', `Expected one of: ${BENCH_COMMANDS}.`);
  action();
}

function sightText({ joints, tip, jammed, torque }: Sight): string {
  const angles = joints.map((degrees) => `${degrees}°`.padStart(5)).join('');
  const jams = jammed.length > 0 ? `  jammed: ${jammed.join(', ')}` : '';
  return `joints${angles}  tip (${tip.x.toFixed(3)}, ${tip.y.toFixed(3)})  torque ${torque ? 'on' : 'off'}${jams}`;
}
