import { type ErrorCode, LimberError } from '../../../base/errors.ts';
import type { ResetCause } from '../../../firmware-protocol/line/messages.ts';

const REFUSALS = new Map([
  ['RANGE', "an angle is beyond the servo's travel"],
  ['OFF', 'torque is off'],
  ['ARGS', 'an angle or the speed is missing or not a number'],
]);

export function boardError(code: ErrorCode, path: string, problem: string): LimberError {
  return new LimberError(code, `The board on ${path} ${problem}`);
}

export function refusalError(path: string, verb: string, refusal: string): LimberError {
  return boardError('device-error', path, `refused ${verb}: ${REFUSALS.get(refusal) ?? refusal}.`);
}

export function resetError(path: string, cause: ResetCause): LimberError {
  return cause === 'BOOT'
    ? boardError('device-rebooted', path, 'rebooted, and its servos are off. Give them a power supply of their own.')
    : boardError('device-error', path, 'heard no heartbeat for a second, and released its servos.');
}

export function notConnected(): LimberError {
  return new LimberError('device-lost', 'The servo board is not connected.');
}

export function stopped(): LimberError {
  return new LimberError('stopped', 'The arm was stopped.');
}
