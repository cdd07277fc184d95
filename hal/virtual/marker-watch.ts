import { type Point, radians } from '../../base/plane.ts';
import { tipPosition } from '../model/kinematics.ts';
import { offsetFrom } from '../trackers/frame.ts';
import type { VirtualArm } from './arm.ts';
import type { VirtualTrackerOptions } from './tracker-options.ts';

/** The marker in the tracker's turned and shifted axes, in metres. */
export interface Marker extends Point {
  heading: number;
}

/**
 * What all virtual trackers share. At the tracker's rate, `capture` makes a report of where the marker really is (null
 * if hidden), and `deliver` gets it after the latency. Returns the function that ends this.
 */
export function watchMarker<Report>(
  arm: VirtualArm,
  options: VirtualTrackerOptions,
  capture: (marker: Marker | null) => Report,
  deliver: (report: Report) => void,
): () => void {
  let last: Report | undefined;
  let watching = true;
  const ticker = setInterval(() => {
    if (options.glitch === 'silent') return;
    const report = options.glitch === 'frozen' && last ? last : capture(findMarker(arm, options));
    last = report;
    if (options.latencyMs === 0) deliver(report);
    else setTimeout(() => watching && deliver(report), options.latencyMs).unref();
  }, 1000 / options.rate).unref();
  return () => {
    watching = false;
    clearInterval(ticker);
  };
}

function findMarker(arm: VirtualArm, options: VirtualTrackerOptions): Marker | null {
  const angles = arm.jointAngles();
  const heading = angles.reduce((sum, angle) => sum + angle, 0);
  const { x, y } = offsetFrom(tipPosition(arm.geometry, angles), heading, options.marker);
  const { visible, centre } = options;
  const outside = visible && (x < visible.x.min || x > visible.x.max || y < visible.y.min || y > visible.y.max);
  if (outside || options.glitch === 'hidden') return null;
  const turn = -radians(options.rotation);
  return { ...offsetFrom({ x: 0, y: 0 }, turn, { ahead: y - centre.y, right: x - centre.x }), heading: heading + turn };
}
