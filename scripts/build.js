import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';

// Types are checked by `npm run typecheck`; skipping that here keeps `npm start` quick.
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
chmodSync('dist/src/cli/main.js', 0o755);
