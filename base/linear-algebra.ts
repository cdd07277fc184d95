// Matrices are flat and row-major, and results are written in place: callers run these thousands of times a step.

/** Adds `rows·rowsᵀ` to the lower triangle of `sum`, for an even number `size` of rows of `width` numbers. */
export function addGram(sum: Float64Array, rows: Float64Array, size: number, width: number): void {
  // Two rows by two at a time halves the loads.
  for (let row = 0; row < size; row += 2) {
    for (let column = 0; column <= row; column += 2) {
      let topLeft = 0;
      let topRight = 0;
      let bottomLeft = 0;
      let bottomRight = 0;
      for (let a = row * width, b = column * width, end = a + width; a < end; a++, b++) {
        const top = rows[a];
        const bottom = rows[a + width];
        const left = rows[b];
        const right = rows[b + width];
        topLeft += top * left;
        topRight += top * right;
        bottomLeft += bottom * left;
        bottomRight += bottom * right;
      }
      const at = row * size + column;
      sum[at] += topLeft;
      sum[at + 1] += topRight;
      sum[at + size] += bottomLeft;
      sum[at + size + 1] += bottomRight;
    }
  }
}

/** Turns the lower triangle of a positive definite matrix into `L`, with `LLᵀ` the matrix. Returns `log det L`. */
export function cholesky(matrix: Float64Array, size: number): number {
  let logDeterminant = 0;
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row * size + column];
      for (let k = 0; k < column; k++) rest -= matrix[row * size + k] * matrix[column * size + k];
      matrix[row * size + column] = column < row ? rest / matrix[column * size + column] : Math.sqrt(rest);
    }
    logDeterminant += Math.log(matrix[row * size + row]);
  }
  return logDeterminant;
}

/** Turns `b` into the solution of `LLᵀx = b`. Returns `bᵀx`, the squared Mahalanobis length of `b`. */
export function solveCholesky(factor: Float64Array, b: Float64Array): number {
  const size = b.length;
  let squared = 0;
  for (let row = 0; row < size; row++) {
    let rest = b[row];
    for (let k = 0; k < row; k++) rest -= factor[row * size + k] * b[k];
    b[row] = rest / factor[row * size + row];
    squared += b[row] * b[row];
  }
  for (let row = size - 1; row >= 0; row--) {
    let rest = b[row];
    for (let k = row + 1; k < size; k++) rest -= factor[k * size + row] * b[k];
    b[row] = rest / factor[row * size + row];
  }
  return squared;
}
