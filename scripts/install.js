// Lets `npm start` and `npm test` work in a fresh clone, at no cost once the dependencies are there.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { dependencies, devDependencies } = readJson('package.json');
const locked = readJson('package-lock.json').packages;

const installed = Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === locked[`node_modules/${name}`].version;
});

// Every native module in use ships its binaries, so no install script needs to run.
if (!installed) execSync('npm ci --ignore-scripts --include=dev', { stdio: 'inherit' });
