import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

// Types are checked by `npm run typecheck`; skipping that here keeps `npm start` quick.
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });

// Loading hundreds of small modules is most of a short command's time, so the binary is bundled with the libraries
// that come as many.
const bundled = ['zod', 'd3-array'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist/bin', { recursive: true, force: true });
const binary = await build({
  entryPoints: { limber: 'src/cli/main.ts' },
  outdir: 'dist/bin',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
  metafile: true,
  logLevel: 'warning',
});

const dashboard = await build({
  entryPoints: ['index.html', 'main.tsx', 'main.css', 'icon.svg'].map((file) => `src/web/${file}`),
  outdir: 'dist/web',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2023',
  metafile: true,
  logLevel: 'warning',
});

// The licences of bundled libraries ask that their notices travel with them.
const inputs = [binary, dashboard].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...libraries].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join('\n\n'));
