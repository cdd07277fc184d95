// The words of PROTOCOL.md. Angles are hundredths of a degree, and speeds hundredths of a degree a second.

export const PROTOCOL_VERSION = 1;
export const LINE_BAUD = 115_200;
export const WATCHDOG_MS = 1000;
export const UNITS_PER_RADIAN = 18_000 / Math.PI;
export const MAX_NUMBER = 9_999_999;

/** An angle for each of the first servos; null leaves one alone. */
export type Goal = (number | null)[];

export type Command =
  | { verb: 'HELLO' | 'PING' | 'STOP' | 'OFF' }
  | { verb: 'ON'; servo: number; angle: number }
  | { verb: 'MOVE'; speed: number; angles: Goal };

export interface Hello {
  verb: 'HELLO';
  version: number;
  identity: string;
  servos: number;
  min: number;
  max: number;
  topSpeed: number;
  feedback: boolean;
}

const PHASES = ['OFF', 'HOLDING', 'MOVING', 'ARRIVED', 'JAMMED'] as const;
export type Phase = (typeof PHASES)[number];

export interface State {
  verb: 'STATE';
  phase: Phase;
  servos: { angle: number | null; jammed: boolean }[];
}

export type ResetCause = 'BOOT' | 'WATCHDOG';
export type Refusal = 'VERB' | 'ARGS' | 'RANGE' | 'OFF';
export type Reply = Hello | State | { verb: 'RESET'; cause: ResetCause } | { verb: 'ERROR'; refusal: string };

const toNumber = (word: string): number => (/^-?\d{1,7}$/.test(word) ? Number(word) : Number.NaN);

export function encodeCommand(command: Command): string[] {
  if (command.verb === 'ON') return ['ON', command.servo, command.angle].map(String);
  if (command.verb === 'MOVE') return ['MOVE', command.speed, ...command.angles].map((word) => `${word ?? '?'}`);
  return [command.verb];
}

/** The command, or why a board refuses these words. */
export function decodeCommand([verb, ...rest]: string[]): Command | Refusal {
  const first = toNumber(rest[0]);
  const angles = rest.slice(1).map((word) => (word === '?' ? null : toNumber(word)));
  const numeric = ![first, ...angles].some(Number.isNaN);
  switch (verb) {
    case 'HELLO':
    case 'PING':
    case 'STOP':
    case 'OFF':
      return rest.length === 0 ? { verb } : 'ARGS';
    case 'ON':
      return numeric && angles.length === 1 && angles[0] !== null ? { verb, servo: first, angle: angles[0] } : 'ARGS';
    case 'MOVE':
      return numeric && angles.length >= 1 ? { verb, speed: first, angles } : 'ARGS';
    default:
      return 'VERB';
  }
}

export function encodeReply(reply: Reply): string[] {
  switch (reply.verb) {
    case 'HELLO': {
      const { version, identity, servos, min, max, topSpeed, feedback } = reply;
      return ['HELLO', version, identity, servos, min, max, topSpeed, Number(feedback)].map(String);
    }
    case 'STATE':
      return ['STATE', reply.phase, ...reply.servos.map(({ angle, jammed }) => `${angle ?? '?'}${jammed ? '!' : ''}`)];
    case 'RESET':
      return ['RESET', reply.cause];
    case 'ERROR':
      return ['ERROR', reply.refusal];
  }
}

/** Undefined for words that are no reply of this version. */
export function decodeReply([verb, first, ...rest]: string[]): Reply | undefined {
  if (verb === 'HELLO' && toNumber(first) === PROTOCOL_VERSION) return decodeHello(rest);
  if (verb === 'STATE') return decodeState(first, rest);
  if (verb === 'RESET' && (first === 'BOOT' || first === 'WATCHDOG')) return { verb, cause: first };
  if (verb === 'ERROR' && first) return { verb, refusal: first };
  return undefined;
}

function decodeHello([identity, ...rest]: string[]): Hello | undefined {
  const [servos, min, max, topSpeed, feedback] = rest.map(toNumber);
  if (rest.length !== 5 || !(servos > 0 && min < max && topSpeed > 0 && [0, 1].includes(feedback))) return undefined;
  return { verb: 'HELLO', version: PROTOCOL_VERSION, identity, servos, min, max, topSpeed, feedback: feedback === 1 };
}

function decodeState(word: string, angles: string[]): State | undefined {
  const phase = PHASES.find((known) => known === word);
  const servos = angles.map((angle) => ({
    angle: angle === '?' ? null : toNumber(angle.replace(/!$/, '')),
    jammed: angle.endsWith('!'),
  }));
  return phase && !servos.some(({ angle }) => Number.isNaN(angle)) ? { verb: 'STATE', phase, servos } : undefined;
}
