import { clamp } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import { clearanceAt } from '../../../hal/model/collisions.ts';
import { angleOfGene, geneOfAngle, jointPositions } from '../../../hal/model/kinematics.ts';
import { performanceOf } from '../archive.ts';
import type { Recipe } from '../recipe.ts';
import { type Elites, GENE, GENE_SUM, JOINT_X, JOINT_Y, jointField, PERFORMANCE, TIP_X, TIP_Y } from './elites.ts';
import { type MutationTables, QUANTILE_BITS, QUANTILES, tabulateMutation } from './mutation.ts';

/** Tries one batch of controllers at a time, and writes down those that beat their cell's elite. */
export class Breeder {
  winnerCount = 0;
  private random = new Random(0);
  private winnersStart = 0;
  private readonly tables: MutationTables;
  /** The genes that each joint's stops allow. */
  private readonly lowest: Float64Array;
  private readonly highest: Float64Array;
  private readonly controller: number[];
  private readonly angles: number[];
  private readonly mutatedJoints: Int32Array;
  private readonly mutatedGenes: Float64Array;

  constructor(
    private readonly recipe: Recipe,
    private readonly elites: Elites,
    private readonly winners: Float64Array,
  ) {
    const { stops } = recipe.geometry;
    this.tables = tabulateMutation(recipe.settings);
    this.lowest = Float64Array.from(stops, ({ min }) => geneOfAngle(min));
    this.highest = Float64Array.from(stops, ({ max }) => geneOfAngle(max));
    this.controller = stops.map(() => 0.5);
    this.angles = stops.map(() => 0.5);
    this.mutatedJoints = new Int32Array(stops.length);
    this.mutatedGenes = new Float64Array(stops.length);
  }

  begin(random: Random, winnersStart: number): void {
    this.random = random;
    this.winnersStart = winnersStart;
    this.winnerCount = 0;
  }

  tryRandom(count: number): void {
    const { controller, lowest, highest, random } = this;
    for (let tried = 0; tried < count; tried++) {
      for (let joint = 0; joint < controller.length; joint++) {
        controller[joint] = random.uniform(lowest[joint], highest[joint]);
      }
      this.evaluate();
    }
  }

  /**
   * Walks along the children's genes, laid end to end, from one mutation to the next, and so steps over children that
   * are copies of their parent. A child's tip and performance follow from its parent's in a few products for each
   * mutation. Only a child that would win with them is evaluated in full.
   */
  tryChildren(count: number): void {
    const { elites, random, lowest, highest, mutatedJoints, mutatedGenes } = this;
    const { gaps, steps } = this.tables;
    const { records } = elites.memory;
    const joints = lowest.length;
    const share = 1 / joints;
    const recordsEnd = elites.count * elites.recordLength;

    // Parents are taken in a row from a random start: each elite is as likely as any, and memory is read in order.
    let parent = random.below(elites.count) * elites.recordLength;
    let site = gaps[random.below(QUANTILES)];
    while (site < count * joints) {
      // ⌊site / joints⌋, without the wait for a division.
      const child = ((site + 0.5) * share) | 0;
      const lastSite = (child + 1) * joints - 1;
      let x = records[parent + TIP_X];
      let y = records[parent + TIP_Y];
      let sum = records[parent + GENE_SUM];
      let performance = records[parent + PERFORMANCE];
      let mutations = 0;
      do {
        // From the tip inwards, so that each joint is still where the parent has it when it turns.
        const joint = lastSite - site;
        const field = parent + jointField(joint);
        const bits = random.uint32();
        const slice = 3 * (bits & (QUANTILES - 1));
        const before = records[field + GENE];
        let gene = before + steps[slice];
        let sine = steps[slice + 1];
        let cosine = steps[slice + 2];
        if (gene < lowest[joint] || gene > highest[joint]) {
          gene = clamp(gene, lowest[joint], highest[joint]);
          sine = Math.sin(Math.PI * (gene - before));
          cosine = Math.cos(Math.PI * (gene - before));
        }
        // Turning a joint swings the tip about it.
        const dx = x - records[field + JOINT_X];
        const dy = y - records[field + JOINT_Y];
        x = records[field + JOINT_X] + cosine * dx + sine * dy;
        y = records[field + JOINT_Y] + cosine * dy - sine * dx;
        // n·variance = Σg² − (Σg)²/n, so a step s on gene g adds s·(2g + s − (2Σg + s)/n) to it.
        const step = gene - before;
        performance -= share * step * (before + gene - share * (2 * sum + step));
        sum += step;

        mutatedJoints[mutations] = joint;
        mutatedGenes[mutations++] = gene;
        site += 1 + gaps[bits >>> (32 - QUANTILE_BITS)];
      } while (site <= lastSite);
      if (elites.wouldWin(x, y, performance)) this.evaluateChild(parent, mutations);
      parent += elites.recordLength;
      if (parent === recordsEnd) parent = 0;
    }
  }

  private evaluateChild(parent: number, mutations: number): void {
    const { controller, mutatedJoints, mutatedGenes } = this;
    const { records } = this.elites.memory;
    for (let joint = 0; joint < controller.length; joint++) {
      controller[joint] = records[parent + jointField(joint) + GENE];
    }
    for (let index = 0; index < mutations; index++) controller[mutatedJoints[index]] = mutatedGenes[index];
    this.evaluate();
  }

  /** Evaluates `controller` with the arm model itself, so that what is stored is exact. */
  private evaluate(): void {
    const { controller, angles, winners, elites } = this;
    const { geometry, settings } = this.recipe;
    for (let joint = 0; joint < controller.length; joint++) angles[joint] = angleOfGene(controller[joint]);
    const points = jointPositions(geometry, angles);
    const tip = points[controller.length];
    const performance = performanceOf(controller);
    if (!elites.wouldWin(tip.x, tip.y, performance)) return;
    if (!settings.allowCollisions && clearanceAt(geometry, points, settings.margin) < settings.margin) return;

    const start = this.winnersStart + this.winnerCount++ * elites.recordLength;
    let sum = 0;
    for (let joint = 0; joint < controller.length; joint++) {
      const field = start + jointField(joint);
      winners[field + GENE] = controller[joint];
      winners[field + JOINT_X] = points[joint].x;
      winners[field + JOINT_Y] = points[joint].y;
      sum += controller[joint];
    }
    winners[start + TIP_X] = tip.x;
    winners[start + TIP_Y] = tip.y;
    winners[start + PERFORMANCE] = performance;
    winners[start + GENE_SUM] = sum;
  }
}
