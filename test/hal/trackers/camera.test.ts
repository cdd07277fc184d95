import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Resvg } from '@resvg/resvg-js';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { distance } from '../../../base/plane.ts';
import { loadAprilTags } from '../../../hal/trackers/camera/apriltag.ts';
import { CameraTracker, sightingOf } from '../../../hal/trackers/camera/camera-tracker.ts';
import { splitPictures } from '../../../hal/trackers/camera/pgm.ts';
import { cameraTrackerSchema } from '../../../hal/trackers/camera/settings.ts';
import { headingOf, transformPoint } from '../../../hal/trackers/frame.ts';
import { Renderer } from '../../../hal/virtual/camera/renderer.ts';
import { VIRTUAL_CAMERA_FRAME, virtualTrackerSchema } from '../../../hal/virtual/tracker-options.ts';
import { limber, scratch } from '../../support/cli.ts';
import { lacks } from '../../support/programs.ts';
import { cameraBench, never } from './benches.ts';

const tags = await loadAprilTags();
const listener = { fault() {}, packet() {} };
const settings = (more) => cameraTrackerSchema.parse({ driver: 'camera', source: 'virtual', ...more });
const renderer = new Renderer(virtualTrackerSchema.parse({}));

describe('the detector', () => {
  test("finds the virtual tag to half a millimetre and 2° anywhere within the arm's reach", () => {
    const within = (limit) => fc.integer({ min: -1000, max: 1000 }).map((share) => (limit * share) / 1000);
    fc.assert(
      fc.property(fc.record({ x: within(0.62), y: within(0.62), heading: within(Math.PI) }), (marker) => {
        const picture = renderer.render(marker);
        const sample = sightingOf(tags.find(picture, 0), picture, 0);
        const [centre, ahead] = [sample, sample.ahead].map((point) => transformPoint(VIRTUAL_CAMERA_FRAME, point));
        expect(distance(centre, marker)).toBeLessThan(0.0005);
        expect(Math.cos(headingOf(centre, ahead) - marker.heading)).toBeGreaterThan(Math.cos(0.035));
      }),
    );
  });

  test('takes neither another tag nor one of two alike for the tip', () => {
    const picture = renderer.render({ x: 0, y: 0.4, heading: 0 });
    expect(sightingOf(tags.find(picture, 1), picture, 1).hidden).toContain('does not see tag 1');
    picture.pixels.copyWithin(picture.pixels.length / 2);
    expect(sightingOf(tags.find(picture, 0), picture, 0).hidden).toContain('more than once');
  });
});

describe('the camera tracker', () => {
  test('loses the tip beyond a partial view', async () => {
    const visible = { x: { min: -0.2, max: 0.2 }, y: { min: 0, max: 1 } };
    const { tracker, arm, connect } = await cameraBench({ visible });
    await connect();
    expect(tracker.status().visible).toBe(true);
    arm.turn(0, 1);
    await expect
      .poll(() => tracker.status(), { timeout: 30_000 })
      .toEqual({ visible: false, rate: expect.any(Number) });
  });

  test('drops the pictures that come while it is busy, but for the newest', async () => {
    let film = () => {};
    const tracker = new CameraTracker(settings({ latencyMs: 0, samples: 2, timeoutMs: 30_000 }), ({ picture }) => {
      film = (x) => picture(renderer.render({ x, y: 0, heading: 0 }));
      film(0);
      return () => {};
    });
    onTestFinished(() => tracker.close());
    await tracker.connect(listener);
    const reading = tracker.read(never);
    await new Promise((resolve) => setTimeout(resolve, 5));
    for (const x of [0.1, 0.2, 0.3, 0.4]) film(x);
    const seen = (await reading).samples.map((sample) => transformPoint(VIRTUAL_CAMERA_FRAME, sample).x);
    expect(seen).toEqual([expect.closeTo(0.1, 2), expect.closeTo(0.4, 2)]);
  });

  test("puts ffmpeg's pictures together however they are cut", () => {
    const pictures = [
      { width: 4, height: 3, pixels: new Uint8Array(Buffer.from('P5\n1 1\n255\nx')) },
      { width: 2, height: 1, pixels: Uint8Array.of(10, 255) },
    ];
    const stream = Buffer.concat(
      pictures.flatMap(({ width, height, pixels }) => [Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]),
    );
    for (let size = 1; size <= stream.length; size++) {
      const found = [];
      const take = splitPictures((picture) => found.push(picture));
      for (let at = 0; at < stream.length; at += size) take(stream.subarray(at, at + size));
      expect(found).toEqual(pictures);
    }
  });

  test('says to install ffmpeg if there is none, and needs none for the virtual camera', async () => {
    vi.stubEnv('PATH', scratch());
    onTestFinished(() => vi.unstubAllEnvs());
    const source = join(scratch(), 'video0');
    await expect(new CameraTracker(settings({ source })).connect(listener)).rejects.toThrow('Install it');
    await (await cameraBench()).connect();
  });
});

describe.skipIf(lacks('ffmpeg'))('a source that gives no video', () => {
  test('is named with the cause, and its name is never run', async () => {
    const folder = scratch();
    const source = `${folder}/video0; touch ${folder}/ran`;
    const error = await new CameraTracker(settings({ source })).connect(listener).catch((error) => error);
    expect(error).toMatchObject({ code: 'tracker-error', message: expect.stringContaining(`No video from ${source}`) });
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });

  test("keeps its URL's password and token out of the error", async () => {
    const server = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const host = `127.0.0.1:${server.address().port}`;
    const source = `http://lab:secret@${host}/video?token=secret`;
    const { message } = await new CameraTracker(settings({ source })).connect(listener).catch((error) => error);
    expect(message).toMatch(new RegExp(`${host}.*404`));
    expect(message).not.toContain('secret');
  });
});

describe('limber tags', () => {
  test('writes a page on which the detector finds that tag, upright and at its true size', async () => {
    const file = join(scratch(), 'tag.svg');
    expect((await limber('tags', '--id', 7, '--size', 62.5, '--out', file)).status).toBe(0);
    const { width, height, pixels } = new Resvg(readFileSync(file, 'utf8'), {
      font: { loadSystemFonts: false },
    }).render();
    const [[topLeft, topRight]] = tags.find({ width, height, pixels: pixels.filter((_, at) => at % 4 === 0) }, 7);
    const millimetresPerPixel = 25.4 / 96;
    expect((topRight.x - topLeft.x) * millimetresPerPixel).toBeCloseTo(62.5, 0);
  });

  test.each([
    ['--id', 587, '586'],
    ['--size', 0.08, '10'],
    ['--out', 'tag.pdf', '.svg'],
  ])('refuses %s %s', async (option, value, cause) => {
    expect(await limber('tags', option, value)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});
