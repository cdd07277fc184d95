import { asLimberError, LimberError } from '../../../base/errors.ts';
import type { Point } from '../../../base/plane.ts';
import { WorkerClient } from '../../../platform/workers.ts';
import { type Sighting, StreamingTracker } from '../stream.ts';
import type { AprilTags, Corners } from './apriltag.ts';
import { ffmpegPictures, withoutSecrets } from './ffmpeg.ts';
import type { Picture, PictureSource } from './picture.ts';
import type { CameraTrackerSettings } from './settings.ts';

/** A network camera may have to be waited for until its next key frame. */
const FIRST_PICTURE_MS = 15_000;

/** Finds the AprilTag on the tip in each picture, in a worker thread. */
export class CameraTracker extends StreamingTracker {
  /** A picture's rows count downwards, and a tag cannot be read in a mirror. */
  readonly mirrored = true;
  private detector?: WorkerClient<AprilTags>;
  private stopPictures?: () => void;

  constructor(
    private readonly settings: CameraTrackerSettings,
    private readonly source: PictureSource = ffmpegPictures(settings),
  ) {
    super(settings);
  }

  protected async open(): Promise<void> {
    const detector = new WorkerClient<AprilTags>('hal/trackers/camera/worker');
    this.detector = detector;
    const { tag } = this.settings;

    // Only the newest picture waits for the detector, so a slow computer drops pictures and never falls behind.
    let waiting: { picture: Picture; arrivedAt: number } | undefined;
    let busy = false;
    const detect = async (): Promise<void> => {
      busy = true;
      while (waiting) {
        const { picture, arrivedAt } = waiting;
        waiting = undefined;
        const found = await detector.call('find', picture, tag);
        this.report(sightingOf(found, picture, tag), performance.now() - arrivedAt);
      }
      busy = false;
    };
    this.stopPictures = this.source({
      picture: (picture) => {
        waiting = { picture, arrivedAt: performance.now() };
        if (!busy) detect().catch((error) => this.lose(asLimberError(error, 'tracker-error')));
      },
      lost: (error) => this.lose(error),
    });
    if (!(await this.firstReport(FIRST_PICTURE_MS))) throw new LimberError('device-timeout', this.explainSilence());
  }

  protected async release(): Promise<void> {
    this.stopPictures?.();
    await this.detector?.close();
  }

  protected explainSilence(): string {
    return `No pictures come from ${withoutSecrets(this.settings.source)}. Check the camera and its connection.`;
  }
}

/** Measured from the picture's middle in halves of its width, so that a frame outlives a change of resolution. */
export function sightingOf(found: readonly Corners[], { width, height }: Picture, tag: number): Sighting {
  if (found.length === 0) return { hidden: `The marker is hidden: the camera does not see tag ${tag}.` };
  if (found.length > 1) return { hidden: `The camera sees tag ${tag} more than once. Take the spare tags away.` };
  const middleOf = (points: Point[]): Point => {
    const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return { x: (2 * mean('x') + 1 - width) / width, y: (2 * mean('y') + 1 - height) / width };
  };
  return { ...middleOf(found[0]), ahead: middleOf(found[0].slice(0, 2)) };
}
