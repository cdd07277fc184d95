import type { Archive } from '../archive.ts';
import { cellOf, type Grid, gridOf } from '../grid.ts';
import type { Recipe } from '../recipe.ts';

// An elite is a record of numbers. First its tip, its performance and the sum of its genes,
export const TIP_X = 0;
export const TIP_Y = 1;
export const PERFORMANCE = 2;
export const GENE_SUM = 3;
// then, from `jointField(joint)` on, each joint's gene and position.
export const GENE = 0;
export const JOINT_X = 1;
export const JOINT_Y = 2;

export function jointField(joint: number): number {
  return 4 + 3 * joint;
}

export function recordLength({ geometry }: Recipe): number {
  return jointField(geometry.links.length);
}

export function sharedFloats(length: number): Float64Array {
  return new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
}

export function sharedIntegers(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
}

export interface EliteMemory {
  /** Records, in the order in which their cells were first filled. */
  records: Float64Array;
  count: Int32Array;
  /** For each filled cell, where its record starts. */
  starts: Int32Array;
  /** For each cell, the performance to beat: −∞ while it is empty. */
  bars: Float64Array;
}

export function shareElites(recipe: Recipe): EliteMemory {
  const cells = recipe.settings.gridSize ** 2;
  return {
    records: sharedFloats(cells * recordLength(recipe)),
    count: sharedIntegers(1),
    starts: sharedIntegers(cells),
    bars: sharedFloats(cells).fill(-Infinity),
  };
}

/** The archive while it is being built: one thread's view of the memory that all threads share. */
export class Elites {
  readonly grid: Grid;
  readonly recordLength: number;
  private readonly joints: number;

  constructor(
    recipe: Recipe,
    readonly memory: EliteMemory,
  ) {
    this.grid = gridOf({ ...recipe, gridSize: recipe.settings.gridSize });
    this.recordLength = recordLength(recipe);
    this.joints = recipe.geometry.links.length;
  }

  get count(): number {
    return this.memory.count[0];
  }

  /** Whether a controller with this tip and performance is strictly better than its cell's elite. */
  wouldWin(x: number, y: number, performance: number): boolean {
    return performance > this.memory.bars[cellOf(this.grid, x, y)];
  }

  /** Makes the record at `from` in `source` its cell's elite, if it wins. */
  offer(source: Float64Array, from: number): void {
    const { records, count, starts, bars } = this.memory;
    const cell = cellOf(this.grid, source[from + TIP_X], source[from + TIP_Y]);
    if (source[from + PERFORMANCE] <= bars[cell]) return;
    if (bars[cell] === -Infinity) starts[cell] = count[0]++ * this.recordLength;
    bars[cell] = source[from + PERFORMANCE];
    const start = starts[cell];
    for (let field = 0; field < this.recordLength; field++) records[start + field] = source[from + field];
  }

  /** The finished elites, in the order of their cells. Being shared, they reach the caller's thread without a copy. */
  columns(): Pick<Archive, 'genes' | 'x' | 'y' | 'performance'> {
    const { count, joints } = this;
    const { records, starts, bars } = this.memory;
    const [genes, x, y, performance] = [count * joints, count, count, count].map(sharedFloats);
    for (let cell = 0, elite = 0; cell < bars.length; cell++) {
      if (bars[cell] === -Infinity) continue;
      const start = starts[cell];
      for (let joint = 0; joint < joints; joint++) {
        genes[elite * joints + joint] = records[start + jointField(joint) + GENE];
      }
      x[elite] = records[start + TIP_X];
      y[elite] = records[start + TIP_Y];
      performance[elite++] = bars[cell];
    }
    return { genes, x, y, performance };
  }
}
