import type { Point } from '../../../base/plane.ts';
import { collides, withinStops } from '../../../hal/model/collisions.ts';
import type { Angles, Geometry } from '../../../hal/model/geometry.ts';
import { matern } from '../map-process.ts';
import { MODES } from './priors.ts';

export interface Measurement {
  command: Angles;
  position: Point;
}

/** One guess at the damaged arm: `tip = kinematics(gain·command + offset) + Σ weightᵢ·k(command, anchorᵢ)`. */
export interface ArmModel {
  /** For each joint, an index into `MODES`. */
  modes: readonly number[];
  /** For each joint in turn: its offset, its gain and the length of its link. */
  parameters: number[];
  anchors: readonly Measurement[];
  /** An x and a y for each anchor. */
  weights: number[];
}

/** The residual's length scale: radians, as a root mean square over the links' headings. */
const RESIDUAL_SCALE = 1;

/** How alike the residual is under two commands. */
export function similarity(a: Angles, b: Angles): number {
  let turn = 0;
  let squared = 0;
  for (let joint = 0; joint < a.length; joint++) {
    turn += a[joint] - b[joint];
    squared += turn * turn;
  }
  return matern(Math.sqrt(squared / a.length), RESIDUAL_SCALE);
}

/** The pose that the guard would check: it allows for faults, but not for the small errors of a sound joint. */
export function guardedAngles({ modes, parameters }: ArmModel, command: Angles): number[] {
  return command.map((angle, joint) => {
    const { offsetSpread, gainSpread } = MODES[modes[joint]];
    return (offsetSpread ? parameters[3 * joint] : 0) + (gainSpread ? parameters[3 * joint + 1] : 1) * angle;
  });
}

export function isAllowed(geometry: Geometry, arm: ArmModel, command: Angles, margin = 0): boolean {
  const angles = guardedAngles(arm, command);
  return withinStops(geometry, angles) && !collides(geometry, angles, margin);
}

/** Forward kinematics into buffers: each call overwrites the result of the one before. */
export class Chain {
  /** The base, each further joint, and the tip. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  private readonly tip: Point = { x: 0, y: 0 };
  private similarities: number[] = [];
  private similarTo?: { command: Angles; anchors: ArmModel['anchors'] };

  constructor(joints: number) {
    this.x = new Float64Array(joints + 1);
    this.y = new Float64Array(joints + 1);
  }

  /** The tip without the residual. */
  place(parameters: readonly number[], command: Angles): Point {
    let heading = 0;
    let x = 0;
    let y = 0;
    for (let joint = 0; joint < command.length; joint++) {
      heading += parameters[3 * joint] + parameters[3 * joint + 1] * command[joint];
      x += parameters[3 * joint + 2] * Math.sin(heading);
      y += parameters[3 * joint + 2] * Math.cos(heading);
      this.x[joint + 1] = x;
      this.y[joint + 1] = y;
    }
    this.tip.x = x;
    this.tip.y = y;
    return this.tip;
  }

  predict({ parameters, anchors, weights }: ArmModel, command: Angles): Point {
    const tip = this.place(parameters, command);
    // The members of an ensemble are asked about one command in turn, and most share their anchors.
    if (this.similarTo?.command !== command || this.similarTo.anchors !== anchors) {
      this.similarTo = { command, anchors };
      this.similarities = anchors.map((anchor) => similarity(command, anchor.command));
    }
    for (let anchor = 0; anchor < anchors.length; anchor++) {
      tip.x += weights[2 * anchor] * this.similarities[anchor];
      tip.y += weights[2 * anchor + 1] * this.similarities[anchor];
    }
    return tip;
  }
}
