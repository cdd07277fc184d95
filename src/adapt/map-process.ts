import type { Point } from '../../base/plane.ts';
import type { StrategySettings } from '../api/strategies.ts';
import type { Archive } from '../archive/archive.ts';

/** Matérn 5/2: `k = (1 + s + s²/3)·exp(−s)` with `s = √5·d/ρ`. */
export function matern(distance: number, rho: number): number {
  const s = (Math.sqrt(5) * distance) / rho;
  return (1 + s + (s * s) / 3) * Math.exp(-s);
}

/** One sample's row of the Cholesky factor `L` of `K + noise·I`, and its entries in `L⁻¹·residuals` and `L⁻¹·k(·, elites)`. */
interface Sample {
  at: Point;
  row: number[];
  whitenedResidual: number;
  whitenedKernel: Float64Array;
}

/** A Gaussian process over the elites' intact positions. Each sample extends `L` by a row; nothing is inverted. */
export class MapProcess {
  readonly mean: Float64Array;
  readonly variance: Float64Array;
  private readonly samples: Sample[] = [];

  constructor(
    private readonly archive: Archive,
    priorMean: Float64Array,
    private readonly settings: Pick<StrategySettings, 'rho' | 'noiseVariance'>,
  ) {
    this.mean = priorMean.slice();
    this.variance = new Float64Array(priorMean.length).fill(1);
  }

  get size(): number {
    return this.samples.length;
  }

  /** Conditions on a value that lay `residual` above the prior mean at `at`. */
  add(at: Point, residual: number): void {
    const { samples, mean, variance } = this;
    const { x, y } = this.archive;
    const { rho, noiseVariance } = this.settings;
    const kernelTo = (otherX: number, otherY: number): number =>
      matern(Math.sqrt((otherX - at.x) ** 2 + (otherY - at.y) ** 2), rho);

    const row: number[] = [];
    for (const sample of samples) {
      const rest = row.reduce(
        (sum, entry, column) => sum - entry * sample.row[column],
        kernelTo(sample.at.x, sample.at.y),
      );
      row.push(rest / sample.row[row.length]);
    }
    const explained = row.reduce((sum, entry) => sum + entry * entry, 0);
    const diagonal = Math.sqrt(Math.max(0, 1 - explained) + noiseVariance);
    const whitenedResidual =
      row.reduce((sum, entry, index) => sum - entry * samples[index].whitenedResidual, residual) / diagonal;

    const whitenedKernel = new Float64Array(x.length);
    for (let elite = 0; elite < x.length; elite++) whitenedKernel[elite] = kernelTo(x[elite], y[elite]);
    for (const [index, { whitenedKernel: earlier }] of samples.entries()) {
      const entry = row[index];
      for (let elite = 0; elite < x.length; elite++) whitenedKernel[elite] -= entry * earlier[elite];
    }
    for (let elite = 0; elite < x.length; elite++) {
      whitenedKernel[elite] /= diagonal;
      mean[elite] += whitenedKernel[elite] * whitenedResidual;
      variance[elite] = Math.max(0, variance[elite] - whitenedKernel[elite] ** 2);
    }
    samples.push({ at, row: [...row, diagonal], whitenedResidual, whitenedKernel });
  }
}
