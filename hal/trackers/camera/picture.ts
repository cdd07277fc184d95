import type { LimberError } from '../../../base/errors.ts';

/** One grey video frame: a byte for each pixel, in rows from the top. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export interface PictureListener {
  picture(picture: Picture): void;
  /** The source ended by itself. */
  lost(error: LimberError): void;
}

/** Starts the pictures, and returns the function that ends them. After that, the listener hears nothing. */
export type PictureSource = (listener: PictureListener) => () => void;
