import { DatabaseSync } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;

/**
 * Takes a lock that the system gives back when this process ends, however it ends, and returns how to give it back
 * sooner; undefined if it is taken. Node has no file locks of its own, so this is SQLite's, on an empty database.
 */
export function tryLock(path: string): (() => void) | undefined {
  return attempt(path, false, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
}

/** Whether a living process holds the lock on this existing file. Looking disturbs nobody else who looks. */
export function isLocked(path: string): boolean {
  const release = attempt(path, true, 'PRAGMA schema_version');
  release?.();
  return release === undefined;
}

function attempt(path: string, readOnly: boolean, statement: string): (() => void) | undefined {
  const database = new DatabaseSync(path, { readOnly, timeout: 0 });
  try {
    database.exec(statement);
    return () => database.close();
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
