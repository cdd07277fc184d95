import { createRequire } from 'node:module';
import type { Point } from '../../../base/plane.ts';
import type { Picture } from './picture.ts';

/** Cells along the side of a 36h11 tag: six of data within a black border. */
export const TAG_CELLS = 8;

/** A tag's corners in pixels, clockwise from the top left of the tag as printed. Pixels' centres are whole numbers. */
export type Corners = [Point, Point, Point, Point];

export type AprilTags = {
  /** Every tag of this number in the picture. */
  find(picture: Picture, id: number): Corners[];
  /** Whether each cell is white, in rows from the top. */
  pattern(id: number): boolean[][];
};

/** Loads OpenCV, which is 15 MB. Its objects live outside the garbage collector, and are deleted by hand. */
export async function loadAprilTags(): Promise<AprilTags> {
  // The package's types leave out its ArUco module.
  const cv = await createRequire(import.meta.url)('@techstark/opencv-js');
  const dictionary = cv.getPredefinedDictionary(cv.DICT_APRILTAG_36h11);
  const parameters = new cv.aruco_DetectorParameters();
  parameters.cornerRefinementMethod = cv.CORNER_REFINE_SUBPIX;
  parameters.cornerRefinementMinAccuracy = 0.01;
  // In cells. The default leaves a small tag a window of one pixel, and four times the error.
  parameters.relativeCornerRefinmentWinSize = 0.8;
  const detector = new cv.aruco_ArucoDetector(dictionary, parameters, new cv.aruco_RefineParameters(10, 3, true));
  const image = new cv.Mat();

  return {
    find({ width, height, pixels }, id) {
      const [found, ids] = [new cv.MatVector(), new cv.Mat()];
      try {
        image.create(height, width, cv.CV_8UC1);
        image.data.set(pixels);
        detector.detectMarkers(image, found, ids);
        return [...ids.data32S].flatMap((other, index) => {
          if (other !== id) return [];
          const quad = found.get(index);
          const corners = [0, 2, 4, 6].map((at) => ({ x: quad.data32F[at], y: quad.data32F[at + 1] }));
          quad.delete();
          return [corners as Corners];
        });
      } finally {
        found.delete();
        ids.delete();
      }
    },

    pattern(id) {
      cv.generateImageMarker(dictionary, id, TAG_CELLS, image, 1);
      return Array.from({ length: TAG_CELLS }, (_, row) => Array.from(image.ucharPtr(row), Boolean));
    },
  };
}
