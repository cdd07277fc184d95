import { addGram, cholesky, solveCholesky } from '../../../base/linear-algebra.ts';
import type { Random } from '../../../base/random.ts';
import { type ArmModel, Chain, type Measurement, similarity } from './arm-model.ts';
import type { Hypothesis, Priors } from './priors.ts';

/** A hypothesis with its most probable arm. */
export interface Fit extends Hypothesis, ArmModel {
  /** `log p(hypothesis, measurements)`, by Laplace's approximation. */
  logWeight: number;
}

const MAX_ITERATIONS = 10;
/** Radians that a link may turn in one iteration, and the turn below which a fit has converged. */
const LONGEST_TURN = 0.8;
const CONVERGED = 0.03;

/**
 * Fits hypotheses to one set of measurements by Gauss-Newton. With the parameters `θ = μ + σu`, their Jacobian `A` with
 * respect to `u`, and `R` the covariance of noise and residual, an iteration is
 *
 *     r = measured − predicted + Au,   K = AAᵀ + R,   u ← AᵀK⁻¹r,   log evidence = log N(r; 0, K).
 */
export class Fitter {
  /** Roughly the multiplications done so far: a clock that is the same on every machine. */
  work = 0;
  private readonly chain: Chain;
  private readonly mean: Float64Array;
  private readonly spread: Float64Array;
  private readonly step: Float64Array;
  private readonly measured: Float64Array;
  private readonly innovation: Float64Array;
  private readonly jacobian: Float64Array;
  private readonly covariance: Float64Array;
  /** `R` under each condition. */
  private readonly errorCovariances: Float64Array[];

  constructor(
    readonly priors: Priors,
    readonly measurements: readonly Measurement[],
  ) {
    const width = 3 * priors.links.length;
    const size = 2 * measurements.length;
    this.chain = new Chain(priors.links.length);
    this.mean = new Float64Array(width);
    this.spread = new Float64Array(width);
    this.step = new Float64Array(width);
    this.measured = new Float64Array(size);
    this.innovation = new Float64Array(size);
    this.jacobian = new Float64Array(size * width);
    this.covariance = new Float64Array(size * size);
    const similarities = measurements.map((a) => measurements.map((b) => similarity(a.command, b.command)));
    this.errorCovariances = priors.conditions.map(({ noise, residual, drift }) => {
      const matrix = new Float64Array(size * size);
      for (let row = 0; row < size; row++) {
        // Drift is a random walk back from the present, so that old readings count for less.
        const age = measurements.length - 1 - (row >> 1);
        for (let column = row % 2; column <= row; column += 2) {
          matrix[row * size + column] = residual ** 2 * similarities[row >> 1][column >> 1] + drift ** 2 * age;
        }
        matrix[row * size + row] += noise ** 2;
      }
      return matrix;
    });
  }

  /** Gives up early once the log weight is evidently below `hopeless`. */
  fit(hypothesis: Hypothesis, start?: readonly number[], hopeless = -Infinity): Fit {
    this.load(hypothesis);
    return this.solve(hypothesis, start ? start.slice() : Array.from(this.mean), hopeless);
  }

  /** An arm from a hypothesis's posterior: the fit to a prior and to measurements that are both shaken by their noise. */
  sample(fit: Fit, random: Random): Fit {
    const { mean, spread, measured } = this;
    const { noise } = this.priors.conditions[fit.condition];
    this.load(fit);
    for (let index = 0; index < mean.length; index++) mean[index] += random.normal(spread[index]);
    for (let row = 0; row < measured.length; row++) measured[row] += random.normal(noise);
    return this.solve(fit, measured.length ? fit.parameters.slice() : Array.from(mean), -Infinity);
  }

  private load(hypothesis: Hypothesis): void {
    this.priors.parameters(hypothesis, this.mean, this.spread);
    for (let index = 0; index < this.measurements.length; index++) {
      const { position } = this.measurements[index];
      this.measured[2 * index] = position.x;
      this.measured[2 * index + 1] = position.y;
    }
  }

  private solve(hypothesis: Hypothesis, parameters: number[], hopeless: number): Fit {
    const { innovation, covariance, jacobian } = this;
    const { modes, condition } = hypothesis;
    const size = innovation.length;
    const width = parameters.length;
    const constant = this.priors.logProbability(hypothesis) - (size / 2) * Math.log(2 * Math.PI);
    let logWeight = constant;
    let turn = 0;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      this.work += 300 + size * width * (12 + size / 2) + size ** 3 / 6;
      this.linearise(parameters);
      covariance.set(this.errorCovariances[condition]);
      addGram(covariance, jacobian, size, width);
      logWeight = constant - cholesky(covariance, size) - solveCholesky(covariance, innovation) / 2;
      // A fit that is still moving after a few iterations is swinging about its optimum, which half steps cure.
      turn = this.advance(parameters, iteration < 4 ? 1 : 0.5);
      if (turn < CONVERGED || (iteration > 0 && logWeight < hopeless)) break;
    }
    // The linear model flatters a fit that has not converged.
    logWeight -= (turn / 0.1) ** 2;
    const variance = this.priors.conditions[condition].residual ** 2;
    const weights = new Array<number>(size);
    for (let row = 0; row < size; row++) weights[row] = variance * innovation[row];
    return { modes, condition, parameters, anchors: this.measurements, weights, logWeight };
  }

  /** Writes `A` and `r`. */
  private linearise(parameters: readonly number[]): void {
    const { chain, jacobian, innovation, mean, spread, measured } = this;
    const width = parameters.length;
    for (let index = 0; index < this.measurements.length; index++) {
      const { command } = this.measurements[index];
      const tip = chain.place(parameters, command);
      let missX = measured[2 * index] - tip.x;
      let missY = measured[2 * index + 1] - tip.y;
      for (let joint = 0, at = 0; at < width; joint++, at += 3) {
        // Turning a joint moves the tip at right angles to its lever; stretching a link moves it along the link.
        const turnX = tip.y - chain.y[joint];
        const turnY = chain.x[joint] - tip.x;
        const alongX = (chain.x[joint + 1] - chain.x[joint]) / parameters[at + 2];
        const alongY = (chain.y[joint + 1] - chain.y[joint]) / parameters[at + 2];
        const turned = parameters[at] - mean[at] + (parameters[at + 1] - mean[at + 1]) * command[joint];
        const stretched = parameters[at + 2] - mean[at + 2];
        missX += turnX * turned + alongX * stretched;
        missY += turnY * turned + alongY * stretched;
        const xRow = 2 * index * width + at;
        jacobian[xRow] = turnX * spread[at];
        jacobian[xRow + 1] = turnX * command[joint] * spread[at + 1];
        jacobian[xRow + 2] = alongX * spread[at + 2];
        jacobian[xRow + width] = turnY * spread[at];
        jacobian[xRow + width + 1] = turnY * command[joint] * spread[at + 1];
        jacobian[xRow + width + 2] = alongY * spread[at + 2];
      }
      innovation[2 * index] = missX;
      innovation[2 * index + 1] = missY;
    }
  }

  /** Moves the parameters toward `μ + σAᵀK⁻¹r`. Returns the furthest that the whole step would turn a link. */
  private advance(parameters: number[], share: number): number {
    const { jacobian, innovation, mean, spread, step } = this;
    const size = innovation.length;
    const width = parameters.length;
    for (let at = 0; at < width; at++) {
      let u = 0;
      for (let row = 0, entry = at; row < size; row += 2, entry += 2 * width) {
        u += jacobian[entry] * innovation[row] + jacobian[entry + width] * innovation[row + 1];
      }
      step[at] = mean[at] + spread[at] * u - parameters[at];
    }
    let furthest = 0;
    for (const { command } of this.measurements) {
      let turn = 0;
      for (let joint = 0; joint < command.length; joint++) {
        turn += step[3 * joint] + step[3 * joint + 1] * command[joint];
        furthest = Math.max(furthest, Math.abs(turn));
      }
    }
    const scale = Math.min(furthest < CONVERGED ? 1 : share, LONGEST_TURN / furthest);
    for (let at = 0; at < width; at++) parameters[at] += scale * step[at];
    return furthest;
  }
}
