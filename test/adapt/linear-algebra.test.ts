import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addGram, cholesky, solveCholesky } from '../../base/linear-algebra.ts';

test('the log determinant of a known matrix', () => {
  expect(2 * cholesky(Float64Array.of(4, 0, 2, 3), 2)).toBeCloseTo(Math.log(4 * 3 - 2 * 2), 12);
});

test('solving (I + AAᵀ)x = b gives back b when multiplied out', () => {
  const numbers = (length) =>
    fc.array(fc.double({ min: -5, max: 5, noNaN: true }), { minLength: length, maxLength: length });
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  fc.assert(
    fc.property(fc.tuple(numbers(3), numbers(3), numbers(3), numbers(3)), numbers(4), (rows, b) => {
      const matrix = Float64Array.from({ length: 16 }, (_, index) => (index % 5 ? 0 : 1));
      addGram(matrix, Float64Array.from(rows.flat()), 4, 3);
      cholesky(matrix, 4);
      const x = Float64Array.from(b);
      expect(solveCholesky(matrix, x)).toBeCloseTo(dot(b, x), 9);
      for (const [index, row] of rows.entries()) {
        expect(
          x[index] +
            dot(
              x,
              rows.map((other) => dot(row, other)),
            ),
        ).toBeCloseTo(b[index], 9);
      }
    }),
  );
});
