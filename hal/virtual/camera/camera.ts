import type { PictureSource } from '../../trackers/camera/picture.ts';
import type { VirtualArm } from '../arm.ts';
import { watchMarker } from '../marker-watch.ts';
import type { VirtualTrackerOptions } from '../tracker-options.ts';
import { Renderer } from './renderer.ts';

/** A camera over the virtual arm, which carries tag 0. `options.glitch` may be changed at any time. */
export function virtualCamera(arm: VirtualArm, options: VirtualTrackerOptions): PictureSource {
  return (listener) => {
    const renderer = new Renderer(options);
    return watchMarker(
      arm,
      options,
      (marker) => renderer.render(marker),
      (picture) => listener.picture(picture),
    );
  };
}
