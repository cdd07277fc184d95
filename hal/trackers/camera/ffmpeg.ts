import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { LimberError } from '../../../base/errors.ts';
import { splitPictures } from './pgm.ts';
import type { PictureSource } from './picture.ts';
import type { CameraTrackerSettings } from './settings.ts';

const STREAM_URL = /^(https?|rtsps?|rtmps?|rtp|srt|tcp|udp):\/\//i;
const COMPLAINT_LENGTH = 400;

/** ffmpeg's arguments for turning a camera's video into grey images on its stdout, with as little delay as it can. */
export function ffmpegArguments({ source, size, rate }: CameraTrackerSettings, platform = process.platform): string[] {
  // Naming the webcam's format keeps ffmpeg from taking the source for a file or one of its other protocols.
  const webcam = (format: string, name: string): string[] => [
    ...['-f', format, '-video_size', size, '-framerate', String(rate)],
    ...['-i', name],
  ];
  let input = webcam('v4l2', source);
  if (platform === 'darwin') input = webcam('avfoundation', `${source}:none`);
  if (platform === 'win32') input = webcam('dshow', `video=${source}`);
  if (STREAM_URL.test(source)) input = ['-i', source.replace(STREAM_URL, (scheme) => scheme.toLowerCase())];
  return [
    ...['-nostdin', '-loglevel', 'error'],
    // Each further thread of a codec holds back one more frame.
    ...['-fflags', 'nobuffer', '-flags', 'low_delay', '-analyzeduration', '500000', '-threads', '1'],
    ...input,
    ...['-an', '-threads', '1', '-pix_fmt', 'gray', '-c:v', 'pgm', '-f', 'image2pipe', '-flush_packets', '1', 'pipe:1'],
  ];
}

/** A stream's URL may hold a password or a token, and ffmpeg repeats it in its errors. */
export function withoutSecrets(text: string): string {
  return text.replace(/(:\/\/)\S*@/g, '$1').replace(/(:\/\/[^\s/?]*)[/?]\S*[^\s:]/g, '$1/…');
}

export function ffmpegPictures(settings: CameraTrackerSettings): PictureSource {
  return (listener) => {
    // Detached, so that Ctrl-C reaches Limber alone and is not taken for a failing camera.
    const ffmpeg = spawn('ffmpeg', ffmpegArguments(settings), {
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
      windowsHide: true,
    });
    let running = true;
    const stop = (): void => {
      running = false;
      process.off('exit', stop);
      ffmpeg.kill('SIGKILL');
    };
    const lose = (message: string): void => {
      if (running) listener.lost(new LimberError('tracker-error', message));
      stop();
    };
    process.once('exit', stop);

    let complaint = '';
    createInterface(ffmpeg.stderr).on('line', (line) => {
      complaint = `${complaint} ${withoutSecrets(line)}`.slice(-COMPLAINT_LENGTH);
    });
    ffmpeg.stdout.on(
      'data',
      splitPictures((picture) => running && listener.picture(picture)),
    );
    ffmpeg.on('error', ({ message }) => lose(`Cannot start ffmpeg (${message}). Install it, and put it on the PATH.`));
    ffmpeg.on('close', () => {
      lose(`No video from ${withoutSecrets(settings.source)}: ${complaint.trim() || 'it has ended.'}`);
    });
    return stop;
  };
}
