import { monitorEventLoopDelay } from 'node:perf_hooks';
import { mean, quantile } from 'd3-array';
import { distance } from '../base/plane.ts';
import { Random } from '../base/random.ts';
import { DEFAULT_GEOMETRY } from '../hal/model/geometry.ts';
import { CameraTracker } from '../hal/trackers/camera/camera-tracker.ts';
import { cameraTrackerSchema } from '../hal/trackers/camera/settings.ts';
import { toArmFrame } from '../hal/trackers/frame.ts';
import { VirtualArm } from '../hal/virtual/arm.ts';
import { serveVirtualCamera } from '../hal/virtual/camera/serve.ts';
import { VIRTUAL_CAMERA_FRAME, virtualTrackerSchema } from '../hal/virtual/tracker-options.ts';

// The whole path: the virtual camera's video over HTTP, ffmpeg, the pipe, the worker and OpenCV.
const SECONDS = 5;
const STEPS = 30;
const CASES = [
  { width: 640, height: 480, rate: 30 },
  { width: 640, height: 480, rate: 120 },
  { width: 1280, height: 960, rate: 30 },
  { width: 1920, height: 1440, rate: 30 },
];

async function measure(video: (typeof CASES)[number]): Promise<(string | number)[]> {
  const arm = new VirtualArm(DEFAULT_GEOMETRY);
  let filmed = 0;
  arm.drivenBy(() => filmed++);
  const camera = await serveVirtualCamera(arm, virtualTrackerSchema.parse(video));
  const never = new AbortController().signal;
  const track = async <Result>(
    settings: object,
    work: (tracker: CameraTracker) => Promise<Result>,
  ): Promise<Result> => {
    const tracker = new CameraTracker(
      cameraTrackerSchema.parse({ driver: 'camera', source: camera.url, latencyMs: 0, steady: true, ...settings }),
    );
    await tracker.connect({ fault: console.error, packet() {} });
    return work(tracker).finally(() => tracker.close());
  };

  const throughput = await track(
    { samples: Math.min(1000, video.rate * SECONDS), timeoutMs: 60_000 },
    async (tracker) => {
      const stalls = monitorEventLoopDelay({ resolution: 1 });
      const [filmedBefore, began] = [filmed, performance.now()];
      stalls.enable();
      const { samples } = await tracker.read(never);
      stalls.disable();
      const rate = (frames: number): string => ((1000 * frames) / (performance.now() - began)).toFixed(1);
      return [rate(filmed - filmedBefore), rate(samples.length), (stalls.percentile(99) / 1e6).toFixed(1)];
    },
  );

  // The arm jumps; the delay runs until a sample shows that, and so includes waiting for the camera's next frame.
  const random = new Random(7);
  const [delays, errors]: number[][] = [[], []];
  await track({ samples: 1 }, async (tracker) => {
    for (let step = 0; step < STEPS; step++) {
      for (const joint of DEFAULT_GEOMETRY.links.keys()) arm.turn(joint, random.uniform(-0.7, 0.7));
      const [tip, began] = [arm.tip(), performance.now()];
      let error = Infinity;
      while (error > 0.005) {
        const [sample] = (await tracker.read(never)).samples;
        if (!sample) throw new Error('The tag was lost.');
        error = distance(toArmFrame(VIRTUAL_CAMERA_FRAME, sample), tip);
      }
      delays.push(performance.now() - began);
      errors.push(1000 * error);
    }
  });
  await camera.close();
  const rms = Math.sqrt(mean(errors, (error) => error ** 2) ?? Number.NaN);
  return [
    `${video.width} × ${video.height}`,
    ...throughput,
    Math.round(quantile(delays, 0.5) ?? Number.NaN),
    rms.toFixed(2),
  ];
}

console.log(
  '| picture | frames/s sent | frames/s tracked | main thread stall, p99 (ms) | move to sample, median (ms) | RMS error (mm) |',
);
console.log('|---|---|---|---|---|---|');
for (const video of CASES) console.log(`| ${(await measure(video)).join(' | ')} |`);
