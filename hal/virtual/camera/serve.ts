import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { VirtualArm } from '../arm.ts';
import type { VirtualTrackerOptions } from '../tracker-options.ts';
import { virtualCamera } from './camera.ts';

export interface ServedCamera {
  /** What to give as a camera tracker's `source`. */
  url: string;
  close(): Promise<void>;
}

/** Serves the virtual camera to this machine alone, as uncompressed YUV4MPEG2 video over HTTP, which ffmpeg reads. */
export async function serveVirtualCamera(
  arm: VirtualArm,
  options: VirtualTrackerOptions,
  port = 0,
): Promise<ServedCamera> {
  const server = createServer((_, response) => {
    const { width, height, rate } = options;
    response.writeHead(200, { 'content-type': 'video/x-yuv4mpeg' });
    response.write(`YUV4MPEG2 W${width} H${height} F${Math.round(rate * 1000)}:1000 Ip A1:1 Cmono\n`);
    const stop = virtualCamera(
      arm,
      options,
    )({
      picture({ pixels }) {
        if (response.writableNeedDrain) return;
        response.write('FRAME\n');
        response.write(pixels);
      },
      lost: () => response.destroy(),
    });
    response.on('close', stop);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/camera.y4m`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
