const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a decimal number as people type it. Unlike `Number`, gives NaN for '', '0x10' and 'Infinity'. */
export function parseDecimal(text: string): number {
  const plain = text.trim().replace('−', '-');
  const value = DECIMAL.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

export function round(value: number, decimals: number): number {
  return Number(value.toFixed(decimals)) + 0;
}
