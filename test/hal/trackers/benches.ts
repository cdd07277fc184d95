import { onTestFinished } from 'vitest';
import { Random } from '../../../base/random.ts';
import { DEFAULT_GEOMETRY } from '../../../hal/model/geometry.ts';
import { CameraTracker } from '../../../hal/trackers/camera/camera-tracker.ts';
import { cameraTrackerSchema } from '../../../hal/trackers/camera/settings.ts';
import { LineTracker } from '../../../hal/trackers/line/line-tracker.ts';
import { lineTrackerSchema } from '../../../hal/trackers/line/settings.ts';
import { PushTracker } from '../../../hal/trackers/push/push-tracker.ts';
import { pushTrackerSchema } from '../../../hal/trackers/push/settings.ts';
import { SimTracker } from '../../../hal/trackers/sim.ts';
import { VirtualArm } from '../../../hal/virtual/arm.ts';
import { virtualCamera } from '../../../hal/virtual/camera/camera.ts';
import { serveVirtualCamera } from '../../../hal/virtual/camera/serve.ts';
import { VirtualLineTracker } from '../../../hal/virtual/line-tracker.ts';
import { watchMarker } from '../../../hal/virtual/marker-watch.ts';
import { VIRTUAL_CAMERA_FRAME, virtualTrackerSchema } from '../../../hal/virtual/tracker-options.ts';
import { VirtualWire } from '../../../hal/virtual/wire.ts';

export const never = new AbortController().signal;

/** Each bench is a real tracker that looks at a virtual arm. `lose` takes its device away, and `restore` gives it back. */
const bench =
  (assemble) =>
  async (virtual = {}, settings = {}, arm = new VirtualArm(DEFAULT_GEOMETRY)) => {
    const options = virtualTrackerSchema.parse(virtual);
    const parts = { arm, options, frame: 'arm', ...(await assemble(arm, options, settings)) };
    const faults = [];
    const listener = { fault: (error) => faults.push(error), packet() {} };
    onTestFinished(async () => {
      await parts.tracker.close();
      await parts.dispose?.();
    });
    return { ...parts, faults, connect: () => parts.tracker.connect(listener) };
  };

export const serialBench = (makeDevice) =>
  bench((arm, options, settings) => {
    const wire = new VirtualWire(makeDevice(arm, options));
    return {
      wire,
      tracker: new LineTracker(lineTrackerSchema.parse({ driver: 'line', port: wire.path, ...settings }), wire.binding),
      lose: () => wire.unplug(),
      restore: () => wire.replug(),
      dispose: () => wire.dispose(),
    };
  });

export const lineBench = serialBench((arm, options) => new VirtualLineTracker(arm, options));

export const simBench = bench((arm) => ({ tracker: new SimTracker(arm) }));

export const pushBench = bench((arm, options, settings) => {
  const tracker = new PushTracker(pushTrackerSchema.parse({ driver: 'push', ...settings }));
  const random = new Random(1);
  const measure = (value) => (value === undefined ? null : value + random.normal(options.noise));
  const capture = (marker) => ({ x: measure(marker?.x), y: measure(marker?.y), ageMs: 0 });
  return { tracker, dispose: watchMarker(arm, options, capture, (position) => tracker.push(position)) };
});

export const cameraBench = bench((arm, options, settings) => ({
  frame: VIRTUAL_CAMERA_FRAME,
  tracker: new CameraTracker(
    cameraTrackerSchema.parse({ driver: 'camera', source: 'virtual', ...settings }),
    virtualCamera(arm, options),
  ),
}));

export const streamBench = bench(async (arm, options, settings) => {
  const camera = await serveVirtualCamera(arm, options);
  return {
    frame: VIRTUAL_CAMERA_FRAME,
    tracker: new CameraTracker(cameraTrackerSchema.parse({ driver: 'camera', source: camera.url, ...settings })),
    lose: camera.close,
    dispose: camera.close,
  };
});
