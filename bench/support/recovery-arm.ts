import { distance, type Point, radians } from '../../base/plane.ts';
import type { Random } from '../../base/random.ts';
import { collides, withinStops } from '../../hal/model/collisions.ts';
import { applyDamage, type Damage, type Fault } from '../../hal/model/damage.ts';
import type { Angles, Geometry } from '../../hal/model/geometry.ts';
import { angleOfGene, type Controller, tipPosition } from '../../hal/model/kinematics.ts';
import type { Observation, Strategy } from '../../src/adapt/strategy.ts';
import { type Archive, controllerAt, eliteCount } from '../../src/archive/archive.ts';
import { type Defect, eitherSign } from './recovery-unmodelled.ts';

export interface ArmOptions {
  /** Known to the guard, as injected damage is. */
  damage?: Damage;
  /** Unknown to the guard. */
  defect?: Defect;
  /** Standard deviations: of each coordinate in metres, and of each joint's constant error in degrees. */
  noise?: number;
  bias?: number;
  /** The shares of readings that are wrong by 10 to 50 cm, and that are missing. */
  wild?: number;
  unseen?: number;
}

/** Faults on `count` different joints, each equally likely to be stuck, offset, weak or reversed. */
export function randomFaults(random: Random, count: number, joints: number): Damage {
  const kinds: ((joint: number) => Fault)[] = [
    (joint) => ({ kind: 'stuck', joint, value: radians(random.uniform(-75, 75)) }),
    (joint) => ({ kind: 'offset', joint, value: radians(eitherSign(random, 15, 60)) }),
    (joint) => ({ kind: 'gain', joint, value: random.uniform(0.2, 0.8) }),
    (joint) => ({ kind: 'gain', joint, value: -1 }),
  ];
  const faulty = random.shuffled(Array.from({ length: joints }, (_, joint) => joint)).slice(0, count);
  return faulty.map((joint) => random.pick(kinds)(joint));
}

/** A simulated arm that refuses a pose which collides or passes a stop, as the guard does. */
export class BenchArm {
  damage: Damage;
  private readonly biases: number[];
  private previous: Angles;

  constructor(
    readonly geometry: Geometry,
    private readonly random: Random,
    private readonly options: ArmOptions = {},
  ) {
    this.damage = options.damage ?? [];
    this.biases = geometry.links.map(() => random.normal(radians(options.bias ?? 1)));
    this.previous = geometry.links.map(() => 0);
  }

  allows(controller: Controller): boolean {
    const angles = applyDamage(this.damage, controller.map(angleOfGene));
    return withinStops(this.geometry, angles) && !collides(this.geometry, angles);
  }

  /** Where this very arm puts its tip under a random controller that it allows: reachable, whatever a strategy thinks. */
  reachableTarget(draw: () => Controller): Point {
    for (;;) {
      const controller = draw();
      if (this.allows(controller)) return this.tip(controller.map(angleOfGene));
    }
  }

  execute(controller: Controller): Observation & { truth?: Point } {
    const { random } = this;
    const { noise = 0.002, wild = 0, unseen = 0 } = this.options;
    if (!this.allows(controller)) return { controller, position: null, missing: 'refused' };
    const command = controller.map(angleOfGene);
    const truth = this.tip(command, this.previous);
    this.previous = command;
    if (random.uniform() < unseen) return { controller, position: null, missing: 'unseen' };
    const jump = random.uniform() < wild ? random.uniform(0.1, 0.5) : 0;
    const direction = random.uniform(0, 2 * Math.PI);
    const x = truth.x + random.normal(noise) + jump * Math.cos(direction);
    const y = truth.y + random.normal(noise) + jump * Math.sin(direction);
    return { controller, position: { x, y }, truth };
  }

  private tip(command: Angles, previous = command): Point {
    const { joints, links = this.geometry.links, view } = this.options.defect ?? {};
    const angles = applyDamage(this.damage, joints?.(command, previous) ?? command);
    const tip = tipPosition(
      { links },
      angles.map((angle, joint) => angle + this.biases[joint]),
    );
    return view?.(tip) ?? tip;
  }
}

export function randomElite(archive: Archive, random: Random): Controller {
  return controllerAt(archive, random.below(eliteCount(archive)));
}

export const MAX_TRIALS = 20;
const MAX_REFUSALS = 50;

export interface Outcome {
  status: 'recovered' | 'exhausted' | 'unreachable' | 'refused';
  trials: number;
  /** At the last trial, in metres. */
  measuredError: number;
  trueError: number;
  observations: Observation[];
}

/** The rules of the run loop, without a rig. `afterTrial` may change the damage. */
export function recover(
  strategy: Strategy,
  arm: BenchArm,
  goal: { target: Point; tolerance: number },
  afterTrial?: (trials: number) => void,
): Outcome {
  const outcome: Outcome = { status: 'exhausted', trials: 0, measuredError: NaN, trueError: NaN, observations: [] };
  for (let refusals = 0; outcome.trials < MAX_TRIALS; ) {
    const { controller, unreachable } = strategy.ask();
    const { truth, ...observation } = arm.execute(controller);
    strategy.tell(observation);
    outcome.observations.push(observation);
    refusals = observation.missing === 'refused' ? refusals + 1 : 0;
    if (refusals === MAX_REFUSALS) return { ...outcome, status: 'refused' };
    if (refusals > 0) continue;
    outcome.trials++;
    if (observation.position && truth) {
      outcome.measuredError = distance(observation.position, goal.target);
      outcome.trueError = distance(truth, goal.target);
      if (outcome.measuredError < goal.tolerance) return { ...outcome, status: 'recovered' };
    }
    if (unreachable) return { ...outcome, status: 'unreachable' };
    afterTrial?.(outcome.trials);
  }
  return outcome;
}
