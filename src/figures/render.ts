import { createRequire } from 'node:module';
import { extname } from 'node:path';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { LimberError } from '../../base/errors.ts';
import { writeUserFile } from '../../platform/files.ts';
import type { FigureFormat } from '../api/maps.ts';

/** 300 dots an inch, at the 96 pixels an inch of an SVG. */
const PNG_ZOOM = 300 / 96;
const FONTS = ['400Regular/Arimo_400Regular.ttf', '700Bold/Arimo_700Bold.ttf'];

/** XML allows no control characters, not even escaped. */
function markup(node: VNode): string {
  return renderToString(node).replace(/[^\P{Cc}\n]|[\ufffe\uffff]/gu, ' ');
}

export async function renderFigure(figure: VNode, format: FigureFormat): Promise<string | Uint8Array> {
  const svg = markup(figure);
  if (format === 'svg') return `${svg}\n`;
  const { Resvg } = await import('@resvg/resvg-js');
  const { resolve } = createRequire(import.meta.url);
  const font = { loadSystemFonts: false, fontFiles: FONTS.map((file) => resolve(`@expo-google-fonts/arimo/${file}`)) };
  return new Resvg(svg, { font, fitTo: { mode: 'zoom', value: PNG_ZOOM } }).render().asPng();
}

export function renderReport(page: VNode): string {
  return `<!doctype html>\n${markup(page)}\n`;
}

function figureFormat(path: string): FigureFormat {
  const format = extname(path).slice(1).toLowerCase();
  if (format === 'svg' || format === 'png') return format;
  throw new LimberError('bad-input', `Expected a figure's name to end in .svg or .png, found "${path}".`);
}

export async function writeFigure(path: string, figure: VNode): Promise<void> {
  await writeUserFile(path, await renderFigure(figure, figureFormat(path)));
}

export async function writeReport(path: string, page: VNode): Promise<void> {
  await writeUserFile(path, renderReport(page));
}
