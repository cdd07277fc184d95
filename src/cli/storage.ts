import type { Command } from 'commander';
import { dataDirectory } from '../../platform/data-dir.ts';
import { ArchiveLibrary } from '../archive/library.ts';
import { Store } from '../runs/store.ts';
import { globalOptions } from './output.ts';

export interface Storage {
  store: Store;
  library: ArchiveLibrary;
}

/** Opens the data directory for one verb, and closes the store however that ends. */
export async function withStorage(command: Command, work: (storage: Storage) => Promise<void> | void): Promise<void> {
  const dataDir = dataDirectory(globalOptions(command).dataDir);
  const store = new Store(dataDir);
  try {
    await work({ store, library: new ArchiveLibrary(dataDir) });
  } finally {
    store.close();
  }
}

/** A run's id as the user typed it, where `last` stands for the newest. */
export function runId(store: Store, typed: string): string {
  return (typed === 'last' && store.runs.list({ limit: 1 }).items[0]?.id) || typed;
}
