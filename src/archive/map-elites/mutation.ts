import type { ArchiveSettings } from '../../api/archives.ts';

export const QUANTILE_BITS = 12;
export const QUANTILES = 1 << QUANTILE_BITS;

/** The mutation's two distributions, tabulated at the middles of equally likely slices. */
export interface MutationTables {
  /** How many genes are passed over before the next one mutates: geometric, as if each tossed its own coin. */
  gaps: Int32Array;
  /** Triples: a polynomial mutation's step, and the sine and cosine of the angle by which it turns a joint. */
  steps: Float64Array;
}

export function tabulateMutation({ mutationRate, mutationEta }: ArchiveSettings): MutationTables {
  const gaps = new Int32Array(QUANTILES);
  const steps = new Float64Array(3 * QUANTILES);
  const exponent = 1 / (mutationEta + 1);
  for (let slice = 0; slice < QUANTILES; slice++) {
    const r = (slice + 0.5) / QUANTILES;
    gaps[slice] = Math.floor(Math.log(r) / Math.log(1 - mutationRate));
    const step = r < 0.5 ? (2 * r) ** exponent - 1 : 1 - (2 * (1 - r)) ** exponent;
    steps[3 * slice] = step;
    steps[3 * slice + 1] = Math.sin(Math.PI * step);
    steps[3 * slice + 2] = Math.cos(Math.PI * step);
  }
  return { gaps, steps };
}
