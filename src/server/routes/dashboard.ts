import { readFile } from 'node:fs/promises';
import { packagePath } from '../../../platform/package.ts';
import type { App } from '../http/app.ts';

/** The page runs its own script, talks to its own service and shows maps that come as data. Nothing else loads. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const FILES = [
  { url: '/', file: 'index.html', type: 'text/html' },
  { url: '/assets/main.js', file: 'main.js', type: 'text/javascript' },
  { url: '/assets/main.css', file: 'main.css', type: 'text/css' },
  { url: '/assets/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

export function dashboardRoutes(app: App): void {
  for (const { url, file, type } of FILES) {
    app.get(url, { schema: { hide: true } }, async (_, reply) => {
      const content = await readFile(packagePath('dist/web', file));
      reply.headers({ 'content-security-policy': POLICY, 'cache-control': 'no-cache' });
      return reply.type(`${type}; charset=utf-8`).send(content);
    });
  }
}
