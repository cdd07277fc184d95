import { signal } from '@preact/signals';
import { LimberError } from '../../../base/errors.ts';
import type { Problem } from '../../api/http.ts';

/** Kept for the life of the tab, and never put in a URL. */
export const token = signal(sessionStorage.getItem('token'));

export function setToken(text: string): void {
  sessionStorage.setItem('token', text);
  token.value = text;
}

/** Calls `/api/PATH`, whatever the answer's status. The URL is relative, so that a proxy may add a prefix. */
export function send(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  if (token.peek()) headers.set('authorization', `Bearer ${token.peek()}`);
  return fetch(`api/${path}`, { ...init, headers, cache: 'no-store' });
}

/** As `send`, but throws the service's problem as a `LimberError`. */
export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await send(path, init);
  if (response.ok) return response;
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  throw new LimberError(problem.code ?? 'internal', problem.detail ?? `The service answered ${response.status}.`);
}
