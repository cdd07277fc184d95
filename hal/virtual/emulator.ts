import { join } from 'node:path';
import { LimberError } from '../../base/errors.ts';
import type { RigFile } from '../rig-file.ts';
import type { RigSettingsInput } from '../rig-schema.ts';
import { virtualArmOf, virtualServosOf } from './bench.ts';
import { serveVirtualCamera } from './camera/serve.ts';
import { Hands } from './emulator/hands.ts';
import { type PortPlace, servePort } from './emulator/port.ts';
import { VirtualLineTracker } from './line-tracker.ts';
import { VIRTUAL_CAMERA_FRAME, virtualTrackerSchema } from './tracker-options.ts';
import type { VirtualDevice } from './wire.ts';

export interface EmulatorOptions {
  /** Where the pseudo-terminals `servos` and `tracker` are linked. */
  folder: string;
  /** Existing ports to serve on instead, such as one end of a null-modem cable. */
  servosPort?: string;
  trackerPort?: string;
  /** The TCP port of a camera's stream; 0 picks a free one. */
  cameraPort: number;
  /** A port has failed. */
  onLost(error: LimberError): void;
}

export interface Emulator {
  /** The path of each device's port; for a camera, its URL. */
  places: { servos: string; tracker: string };
  /** A rig file's content that drives these devices. It believes what the emulated file believes, right or wrong. */
  rig: RigSettingsInput;
  hands: Hands;
  close(): Promise<void>;
}

/** Serves a rig's servos and tracker to other programs, over one virtual arm. All trackers but a camera become a line tracker. */
export async function startEmulator(file: RigFile, options: EmulatorOptions): Promise<Emulator> {
  const { name: _, virtual, guard: _guard, servos, tracker, frame, ...believed } = file.settings;
  const arm = virtualArmOf(file);
  const board = await virtualServosOf(file, arm);
  if (!board || servos.driver === 'sim') {
    throw new LimberError('bad-input', `The rig ${file.name} is simulated, and has no port to serve. Try mock-serial.`);
  }
  if (tracker.driver === 'camera' && options.trackerPort) {
    throw new LimberError('bad-input', `The rig ${file.name} has a camera, which cannot be served on a serial port.`);
  }
  const placeOf = (name: string, port?: string): PortPlace => (port ? { port } : { link: join(options.folder, name) });
  const served: { close(): Promise<void> }[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(served.map((each) => each.close()));
  };

  try {
    const servosPort = await servePort(board, placeOf('servos', options.servosPort), options.onLost, virtual?.wire);
    served.push(servosPort);
    const truth = virtual?.tracker ?? virtualTrackerSchema.parse({});
    // A file for real hardware describes a real tracker, and its frame says nothing of the virtual one.
    let seeing: Pick<RigSettingsInput, 'tracker' | 'frame'>;
    let place: string;
    if (tracker.driver === 'camera') {
      const camera = await serveVirtualCamera(arm, truth, options.cameraPort).catch((cause) => {
        const message = `Cannot serve the camera on port ${options.cameraPort} (${cause.code}). Choose another --camera-port.`;
        throw new LimberError('port-unavailable', message, { cause });
      });
      served.push(camera);
      place = camera.url;
      seeing = { tracker: { ...tracker, source: place, tag: 0 }, frame: virtual ? frame : VIRTUAL_CAMERA_FRAME };
    } else {
      const device = new VirtualLineTracker(arm, truth);
      const port = await servePort(device, placeOf('tracker', options.trackerPort), options.onLost);
      served.push(port);
      place = port.path;
      const line = { driver: 'line', port: place, baud: device.baud } as const;
      seeing =
        virtual && tracker.driver === 'line'
          ? { tracker: { ...tracker, ...line }, frame }
          : { tracker: { ...line, units: truth.units }, frame: virtual ? undefined : 'arm' };
    }
    const anyBoard = servos.driver === 'line' && { identity: undefined };
    return {
      places: { servos: servosPort.path, tracker: place },
      rig: { servos: { ...servos, ...anyBoard, port: servosPort.path, baud: board.baud }, ...seeing, ...believed },
      hands: new Hands(file, arm, board as VirtualDevice & { energised: boolean }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
