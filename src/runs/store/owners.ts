import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { asLimberError } from '../../../base/errors.ts';
import { isLocked, tryLock } from '../../../platform/process-lock.ts';
import { isOpen } from '../../api/runs.ts';

interface Owned {
  id: string;
  status: string;
  reason?: string;
}

/**
 * Tells whether the process that had an open run or campaign is still there. Each writer holds a lock for as long as it
 * lives, so nothing has to be written after a kill, and processes that share a store leave each other's work alone.
 */
export class Owners {
  /** This process's runs and campaigns whose last save failed: what is stored of them is no longer going on. */
  private readonly dropped = new Set<string>();
  private readonly token = randomUUID();
  private unlock?: () => void;

  constructor(private readonly folder: string) {}

  /** Runs a save, giving it what belongs in the `owner` column. */
  saving(item: Owned, save: (owner: string | null) => void): void {
    this.dropped.add(item.id);
    save(isOpen(item) ? this.self() : null);
    this.dropped.delete(item.id);
  }

  /** `item` as it stands now: `interrupted` if its owner is gone. */
  current<Item extends Owned>(item: Item, owner: string | null): Item {
    if (owner === null || this.isHeld(item.id, owner)) return item;
    return {
      ...item,
      status: 'interrupted',
      reason: 'The process that ran it ended, or could not write to the store.',
    };
  }

  isHeld(id: string, owner: string | null): boolean {
    if (owner === null) return false;
    if (owner === this.token) return !this.dropped.has(id);
    const path = join(this.folder, owner);
    try {
      if (isLocked(path)) return true;
      rmSync(path, { force: true });
      return false;
    } catch (error) {
      if (existsSync(path)) throw asLimberError(error, 'store-failed');
      return false;
    }
  }

  close(): void {
    if (!this.unlock) return;
    this.unlock();
    this.unlock = undefined;
    rmSync(join(this.folder, this.token), { force: true });
  }

  private self(): string {
    try {
      if (!this.unlock) mkdirSync(this.folder, { recursive: true });
      this.unlock ??= tryLock(join(this.folder, this.token));
      return this.token;
    } catch (error) {
      throw asLimberError(error, 'store-failed');
    }
  }
}
