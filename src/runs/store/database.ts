import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { LimberError, messageOf } from '../../../base/errors.ts';
import { MIGRATIONS } from './migrations.ts';

type Value = string | number | null;

/** How long to wait for another process's transaction. All of them are short. */
const BUSY_TIMEOUT_MS = 5000;

/** SQLite, migrated to this version. A commit is on the disk when it returns; any failure is `store-failed`. */
export class Database {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(private readonly path: string) {
    this.connection = this.guarded(() => {
      mkdirSync(dirname(path), { recursive: true });
      return new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
    });
    this.guarded(() => this.connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL'));
    if (this.version() !== MIGRATIONS.length) this.transaction(() => this.migrate());
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.guarded(() => this.prepared(sql).get(...values));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.guarded(() => this.prepared(sql).all(...values));
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.guarded(() => Number(this.prepared(sql).run(...values).changes));
  }

  /** Commits all of `work` or none of it. Inside another transaction, it is part of that one. */
  transaction<Result>(work: () => Result, mode: 'IMMEDIATE' | 'DEFERRED' = 'IMMEDIATE'): Result {
    if (this.guarded(() => this.connection.isTransaction)) return work();
    this.run(`BEGIN ${mode}`);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.connection.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  private version(): number {
    return this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  }

  private migrate(): void {
    const version = this.version();
    if (version > MIGRATIONS.length) {
      throw new LimberError(
        'bad-file',
        `${this.path} was written by a newer Limber. Upgrade, or use another --data-dir.`,
      );
    }
    const script = `${MIGRATIONS.slice(version).join('')} PRAGMA user_version = ${MIGRATIONS.length}`;
    this.guarded(() => this.connection.exec(script));
  }

  private prepared(sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw new LimberError('store-failed', `The store ${this.path} failed: ${messageOf(cause)}`, { cause });
    }
  }
}
