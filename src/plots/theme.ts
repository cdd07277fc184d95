/** Arimo has Arial's metrics, so a figure has one layout in a browser and in a PNG. */
export const FONT_FAMILY = 'Arimo, Arial, Helvetica, sans-serif';

export const INK = '#1b1f24';
export const MUTED = '#5a6270';
export const RULE = '#9aa1ac';
export const GRID = '#e7e9ed';
export const PAPER = '#ffffff';

/** Okabe and Ito's palette, whose colours stay apart under each kind of colour blindness. */
const SERIES_COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

export function seriesColor(index: number): string {
  return SERIES_COLORS[index % SERIES_COLORS.length];
}

/** A close guess, since figures are laid out where no text can be measured. */
export function textWidth(text: string, fontSize = 12): number {
  const narrow = text.match(/[ fijlrt.,:;'()-]/g)?.length ?? 0;
  const wide = text.match(/[mwA-Z%]|[\u2e80-\uffff]/g)?.length ?? 0;
  return fontSize * (0.56 * text.length - 0.27 * narrow + 0.27 * wide);
}

/** Cuts `text` short with an ellipsis where it would pass `width`. */
export function fitText(text: string, width: number, fontSize = 12): string {
  if (textWidth(text, fontSize) <= width) return text;
  let room = width - fontSize;
  const kept = [...text].filter((character) => {
    room -= textWidth(character, fontSize);
    return room >= 0;
  });
  return `${kept.join('')}…`;
}
