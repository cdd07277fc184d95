import { radians } from '../../../base/plane.ts';
import type { Angles } from '../../model/geometry.ts';
import { Pacer } from '../pacing.ts';
import type { MoveOptions } from '../servos.ts';
import { type Chain, MAX_WRITES } from './chain.ts';
import type { BusServo } from './servo.ts';

/** How far the goals run ahead of the arm, and so how long it moves on if the host dies. */
const LEAD_MS = 80;
/** A joint beyond the tolerance is jammed once it has gained less than `PROGRESS` in this long. */
const JAM_MS = 300;
const PROGRESS = radians(0.5);
/** A joint within the tolerance has arrived once it has not gained a step in this long. */
const SETTLE_MS = 80;
/** One reading counts for no more time than this, so that a slow host or bus never looks like a jam. */
const MAX_READING_MS = 50;

/** How one servo keeps up with its goals. */
class Progress {
  /** How far it was from its goal when it was last read. */
  private error = 0;
  private stalledMs = 0;
  private best: number;
  private seenAt = performance.now();
  private atEnd = false;

  constructor(
    readonly servo: BusServo,
    private readonly tolerance: number,
  ) {
    this.best = servo.angle;
  }

  /** Its newest goal is set against its last reading, so that a servo that is seldom read holds the goals back too. */
  get lags(): boolean {
    const { goal, angle, speed } = this.servo;
    return Math.abs(goal - angle) > this.tolerance + (speed * LEAD_MS) / 1000;
  }

  get jammed(): boolean {
    return this.error > this.tolerance && this.stalledMs >= JAM_MS;
  }

  get arrived(): boolean {
    const settled = this.error <= this.tolerance && this.stalledMs >= SETTLE_MS;
    return this.atEnd && (settled || this.error < this.servo.model.step / 2);
  }

  update(atEnd: boolean): void {
    const { goal, angle, readAt, model } = this.servo;
    this.atEnd = atEnd;
    this.error = Math.abs(goal - angle);
    const near = this.error <= this.tolerance;
    const gained = Math.abs(goal - this.best) - this.error;
    if (gained > (near ? model.step / 2 : PROGRESS) || (near && !atEnd)) this.restart();
    else this.stalledMs += Math.min(readAt - this.seenAt, MAX_READING_MS);
    this.seenAt = readAt;
  }

  restart(): void {
    this.best = this.servo.angle;
    this.stalledMs = 0;
  }
}

/**
 * Paces each servo of the chain to its target, and resolves to those that jammed. The goals stop advancing as soon as a
 * servo lags, so a slow one only slows the move, and a jammed one halts it.
 */
export async function moveChain(
  chain: Chain,
  targets: Angles,
  tolerance: number,
  { speed, signal }: MoveOptions,
): Promise<BusServo[]> {
  // After an unnoticed reboot, the first goal would turn some servos on again.
  await chain.inspect(signal);
  const { servos } = chain;
  const from = servos.map((servo) => servo.goal);
  const pacer = new Pacer(from, targets, speed, LEAD_MS);
  for (const [index, servo] of servos.entries()) {
    servo.limitSpeed((1000 * Math.abs(targets[index] - from[index])) / pacer.durationMs || 0);
  }

  const all = servos.map((servo) => new Progress(servo, tolerance));
  const isOver = (): boolean => all.some(({ jammed }) => jammed) || all.every(({ arrived }) => arrived);
  const withoutGoal = (): BusServo | undefined => servos.find((servo) => !servo.holds(servo.family.registers.goal));

  for (let lostWrites = 0; ; await pacer.nextTick(signal)) {
    const pose = pacer.step(all.some(({ lags }) => lags));
    for (const [index, servo] of servos.entries()) servo.aim(pose[index]);
    if (withoutGoal()) await chain.sendGoals(signal);
    const underWay = all.filter(({ arrived }) => !arrived).map(({ servo }) => servo);
    const lagging = all.filter(({ lags }) => lags).map(({ servo }) => servo);
    const polled = await chain.poll(underWay, signal, lagging);
    for (const progress of all) if (polled.includes(progress.servo)) progress.update(pacer.done);
    if (!isOver()) continue;

    // Nothing is concluded from one reading, nor of a servo that never got its goal.
    await chain.inspect(signal);
    const deaf = withoutGoal();
    if (deaf && ++lostWrites === MAX_WRITES)
      throw deaf.failure('device-error', 'answers, but does not take its goals.');
    for (const progress of all) {
      progress.update(pacer.done);
      if (deaf) progress.restart();
    }
    if (!deaf && isOver()) break;
  }

  await chain.relax(signal);
  return all.filter(({ jammed }) => jammed).map(({ servo }) => servo);
}
