import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

// Each benchmark is a script here that prints its table; `npm run bench -- NAME [arguments]` runs one.
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.js') && file !== 'main.js')
  .map((file) => file.slice(0, -3));
const [name] = process.argv.splice(2, 1);

if (names.includes(name)) {
  console.log(`${name}: Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
  await import(`./${name}.js`);
} else {
  console.error(`Usage: npm run bench -- <${names.join('|')}>`);
  process.exitCode = 2;
}
