import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

// Types are checked by `npm run typecheck`; skipping that here keeps `npm start` quick.
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
chmodSync('dist/src/cli/main.js', 0o755);

await build({
  entryPoints: ['index.html', 'main.tsx', 'main.css', 'icon.svg'].map((file) => `src/web/${file}`),
  outdir: 'dist/web',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2023',
  logLevel: 'warning',
});
