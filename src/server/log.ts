import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

const MAX_UNWRITTEN_BYTES = 4 * 1024 * 1024;

/** JSON lines on stderr. A reader that stalls, or a full disk, costs lines and never holds up the arm. */
export function createLog(level: string): Logger {
  const stream = destination({ fd: 2, sync: false, maxLength: MAX_UNWRITTEN_BYTES });
  stream.on('error', () => {});
  // An orderly end waits for the lines. A forced one must not, as pino would, for ever if nobody reads them.
  process.prependListener('exit', () => stream.destroy());
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino({ level, base: null, timestamp: stdTimeFunctions.isoTime, formatters }, stream);
}
