import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: 2015 });

// No test touches the data directory of whoever runs it.
const dataDir = mkdtempSync(join(tmpdir(), 'limber-test-'));
process.env.LIMBER_DATA_DIR = dataDir;
afterAll(() => rmSync(dataDir, { recursive: true, force: true }));
