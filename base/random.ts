/** A seeded random stream (Doty-Humphrey's sfc32). Streams with different labels are independent. */
export class Random {
  private readonly state = new Int32Array(4);

  constructor(seed: number, ...labels: (string | number)[]) {
    const key = [seed, ...labels].join('/');
    for (let index = 0; index < key.length; index++) {
      this.state[0] ^= key.charCodeAt(index);
      for (let round = 0; round < 3; round++) this.uint32();
    }
    for (let round = 0; round < 15; round++) this.uint32();
  }

  uint32(): number {
    const state = this.state;
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result >>> 0;
  }

  /** Uniform in [low, high). */
  uniform(low = 0, high = 1): number {
    return low + ((high - low) * this.uint32()) / 2 ** 32;
  }

  /** A whole number in [0, count). */
  below(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  /** Gaussian with mean 0, by Box and Muller's transform. */
  normal(deviation = 1): number {
    return deviation * Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let index = result.length - 1; index > 0; index--) {
      const other = this.below(index + 1);
      [result[index], result[other]] = [result[other], result[index]];
    }
    return result;
  }
}
