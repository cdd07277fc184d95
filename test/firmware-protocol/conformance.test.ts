import { describe, expect, onTestFinished, test } from 'vitest';
import { degrees } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { checksum, decodeFrame, MAX_LINE } from '../../firmware-protocol/line/frame.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { splitLines } from '../../hal/serial/lines.ts';
import { VirtualArm } from '../../hal/virtual/arm.ts';
import { VirtualLineBoard } from '../../hal/virtual/line-board.ts';
import { lacks } from '../support/programs.ts';
import { until } from '../support/until.ts';
import { AVR_TOOLS, referenceBoard } from './firmware.ts';

const LIKE_THE_FIRMWARE = { identity: 'limber-avr', min: -9000, max: 9000, topSpeed: 18_000, feedback: false };
const virtualBoard = (arm) => new VirtualLineBoard(arm, LIKE_THE_FIRMWARE);
const noFirmware = lacks(...AVR_TOOLS);

const ALL_OFF = 'STATE OFF ? ? ? ? ? ? ? ?';
const signed = (text) => `${text}*${checksum(text)}`;

/** Talks to a board in the words of PROTOCOL.md, with no driver in between. */
function terminal(makeBoard) {
  const arm = new VirtualArm(DEFAULT_GEOMETRY);
  const board = makeBoard(arm);
  /** Each line from the board, as its sequence number and words. */
  const heard = [];
  let wake = () => {};
  const boot = () =>
    board.powerOn(
      splitLines(MAX_LINE, (line) => {
        const frame = decodeFrame('<', line);
        heard.push(frame ? `${frame.sequence} ${frame.words.join(' ')}` : `BROKEN ${line}`);
        wake();
      }),
    );
  boot();
  onTestFinished(() => board.dispose());

  let lastSequence = 0;
  const type = (text) => board.receive(Buffer.from(text, 'latin1'));
  async function ask(words, sequence = ++lastSequence) {
    const start = heard.length;
    type(`${signed(`>${sequence} ${words}`)}\n`);
    for (;;) {
      const reply = heard.slice(start).find((line) => line.startsWith(`${sequence} `));
      if (reply) return reply.replace(/^\d+ /, '');
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  }
  async function energise() {
    await ask('HELLO');
    for (const servo of [0, 1]) await ask(`ON ${servo} 0`);
  }
  const angles = (state) => state.split(' ').slice(2, 4).map(Number);
  return { arm, board, heard, boot, type, ask, energise, angles };
}

describe.for([
  ['the virtual board', virtualBoard, false],
  ['the AVR firmware', referenceBoard, noFirmware],
])('%s conforms to the line protocol', ([, makeBoard, skip]) => {
  const scenario = test.skipIf(skip);

  scenario('it announces its boot, and obeys nothing until it is greeted', async () => {
    const { board, heard, ask } = terminal(makeBoard);
    for (const words of ['ON 0 0', 'MOVE 100 0', 'PING', 'STOP', 'OFF']) expect(await ask(words)).toBe('RESET BOOT');
    expect(heard[0]).toBe('0 RESET BOOT');
    expect(await ask('HELLO')).toBe('HELLO 1 limber-avr 8 -9000 9000 18000 0');
    expect(await ask('STOP')).toBe(ALL_OFF);
    expect(board.energised).toBe(false);
  });

  scenario('a servo comes on alone, at the angle given, and a second ON cannot make it jump', async () => {
    const { arm, ask } = terminal(makeBoard);
    await ask('HELLO');
    expect(await ask('ON 6 -4500')).toBe('STATE HOLDING ? ? ? ? ? ? -4500 ?');
    expect(await ask('ON 6 9000')).toBe('STATE HOLDING ? ? ? ? ? ? -4500 ?');
    await until(() =>
      expect(arm.jointAngles().map((angle) => Math.round(degrees(angle)))).toEqual([0, 0, 0, 0, 0, 0, -45, 0]),
    );
  });

  scenario.for(['OFF', 'HELLO'])('%s releases every servo, even during a move', async (verb) => {
    const { board, ask, energise } = terminal(makeBoard);
    await energise();
    await ask('MOVE 100 9000 9000');
    await until(() => expect(board.energised).toBe(true));
    await ask(verb);
    expect(await ask('PING')).toBe(ALL_OFF);
    await until(() => expect(board.energised).toBe(false));
  });

  scenario('a move is acknowledged, held to the top speed, and reported under its number when it ends', async () => {
    const { arm, heard, ask, energise } = terminal(makeBoard);
    await energise();
    const started = performance.now();
    expect(await ask('MOVE 9999999 4500 -1234', 77)).toBe('STATE MOVING 0 0 ? ? ? ? ? ?');
    await until(() => expect(heard.at(-1)).toBe('77 STATE ARRIVED 4500 -1234 ? ? ? ? ? ?'));
    expect(performance.now() - started).toBeGreaterThan(230);
    expect(degrees(arm.jointAngles()[0])).toBeCloseTo(45, 0);
    expect(degrees(arm.jointAngles()[1])).toBeCloseTo(-12.34, 0);
  });

  scenario('a move leaves alone each servo that it gives no angle, whether on or off', async () => {
    const { heard, ask, energise } = terminal(makeBoard);
    await energise();
    await ask('ON 3 100');
    await ask('MOVE 18000 ? 200 ? 300', 60);
    await until(() => expect(heard.at(-1)).toBe('60 STATE ARRIVED 0 200 ? 300 ? ? ? ?'));
    await ask('OFF');
    expect(await ask('MOVE 18000 ?')).toBe('ERROR OFF');
  });

  scenario('a command with the number of the one before it is answered and not obeyed', async () => {
    const { heard, ask, energise } = terminal(makeBoard);
    await energise();
    await ask('MOVE 18000 500 0', 50);
    await until(() => expect(heard.at(-1)).toMatch(/ARRIVED/));
    expect(await ask('MOVE 18000 500 0', 50)).toBe('STATE ARRIVED 500 0 ? ? ? ? ? ?');
    expect(await ask('MOVE 18000 9999 0', 51)).toBe('ERROR RANGE');
    expect(await ask('MOVE 18000 9999 0', 51)).toBe('ERROR RANGE');
  });

  scenario('STOP holds the servos where they have got to, on the straight line to the goal', async () => {
    const { ask, energise, angles, board } = terminal(makeBoard);
    await energise();
    await ask('MOVE 300 9000 -4500');
    await until(async () => expect(angles(await ask('PING'))[0]).toBeGreaterThan(20));
    const stopped = await ask('STOP');
    const [first, second] = angles(stopped);
    expect(stopped).toMatch(/^STATE HOLDING/);
    expect(first).toBeLessThan(9000);
    expect(Math.abs(first + 2 * second)).toBeLessThanOrEqual(2);
    for (let ping = 0; ping < 15; ping++) expect(await ask('PING')).toBe(stopped);
    expect(board.energised).toBe(true);
  });

  scenario('when the heartbeat lapses it releases the servos, and noise does not count as a heartbeat', async () => {
    const { arm, board, heard, type, ask, energise } = terminal(makeBoard);
    await energise();
    await ask('MOVE 100 9000 0');
    await until(() => {
      type('>9 PING*0000\n');
      expect(heard.at(-1)).toBe('0 RESET WATCHDOG');
    });
    await until(() => expect(board.energised).toBe(false));
    expect(degrees(arm.jointAngles()[0])).toBeGreaterThan(0.8);
    expect(await ask('ON 0 0')).toBe('RESET WATCHDOG');
    await ask('HELLO');
    expect(await ask('PING')).toBe(ALL_OFF);
  });

  scenario('after a reboot it has forgotten its move', async () => {
    const { board, heard, boot, ask, energise } = terminal(makeBoard);
    await energise();
    await ask('MOVE 100 9000 0');
    boot();
    expect(await ask('MOVE 100 9000 0')).toBe('RESET BOOT');
    expect(heard.at(-2)).toBe('0 RESET BOOT');
    expect(board.energised).toBe(false);
  });

  scenario('a bad command is refused with its reason, and changes nothing', async () => {
    const { ask, energise } = terminal(makeBoard);
    await energise();
    const refusals = {
      VERB: ['', 'DANCE', 'ping', ' PING'],
      ARGS: [
        'PING 1',
        'OFF ',
        'ON 2',
        'ON 2 ?',
        'MOVE ? 0',
        'MOVE 100',
        'MOVE 100 1.5',
        'MOVE 100 NaN',
        'MOVE 100  5',
        'MOVE 100 -',
        'MOVE 1 12345678',
      ],
      RANGE: [
        'ON 8 0',
        'ON -1 0',
        'ON 2 9001',
        'MOVE 0 10',
        'MOVE 100 -9001',
        'MOVE 100 65536',
        `MOVE 1${' 0'.repeat(9)}`,
      ],
      OFF: ['MOVE 100 10 10 10'],
    };
    for (const [reason, commands] of Object.entries(refusals)) {
      for (const words of commands) expect(await ask(words), words).toBe(`ERROR ${reason}`);
    }
    expect(await ask('PING')).toBe('STATE HOLDING 0 0 ? ? ? ? ? ?');
  });

  scenario('it ignores what is not an intact frame of the host, and finds the next one', async () => {
    const { heard, type, ask } = terminal(makeBoard);
    await ask('HELLO');
    const on = signed('>900 ON 0 0');
    const ignored = [on.replace('ON 0', 'ON 1'), on.slice(0, -1), `${on} `, 'x'.repeat(MAX_LINE) + on];
    for (const start of ['<900', '>0', '>90000', '>', '>9\t']) ignored.push(signed(`${start} ON 0 0`));
    type(`${ignored.join('\n')}\n\xff\0>7 O${signed('>901 PING')}\r\n`);
    await ask('PING');
    expect(heard.slice(2)).toEqual([`901 ${ALL_OFF}`, `2 ${ALL_OFF}`]);
  });
});

test.skipIf(noFirmware)('the firmware and the virtual board answer random and mutated lines alike', async () => {
  const transcripts = [virtualBoard, referenceBoard].map(async (makeBoard) => {
    const { heard, type, ask } = terminal(makeBoard);
    const random = new Random(5);
    const word = () =>
      random.pick(['0', '1', '7', '8', '-1', '-0', '9000', '-9001', '0000007', '99999999', '', '1x', '?', '*']);
    const mutate = (text) => {
      const at = random.below(text.length);
      return text.slice(0, at) + String.fromCharCode(random.below(256)).repeat(random.below(3)) + text.slice(at + 1);
    };
    for (let round = 1; round <= 200; round++) {
      // No MOVE can be accepted, since the two boards' clocks differ.
      const verb = random.pick(['HELLO', 'PING', 'STOP', 'OFF', 'ON', 'ON', 'ON', 'MOVE 1 9999', 'MOVE 0']);
      const text = [`>${random.pick([5000, 5001, 5002])}`, verb, ...Array.from({ length: random.below(3) }, word)].join(
        ' ',
      );
      const noise = String.fromCharCode(...Array.from({ length: random.below(20) }, () => random.below(256)));
      type(`${noise}${random.pick([signed(text), signed(mutate(text)), mutate(signed(text))])}\n`);
      await ask('PING', round);
    }
    return heard;
  });
  const [virtual, firmware] = await Promise.all(transcripts);
  expect(firmware).toEqual(virtual);
  for (const reply of ['HOLDING', 'ARGS', 'RANGE', 'VERB']) expect(firmware.join()).toContain(reply);
});
