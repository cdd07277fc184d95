import { radians } from '../base/plane.ts';
import { calibrationOf } from './rig/calibration.ts';
import { Rig } from './rig.ts';
import { loadRigFile, type RigFile } from './rig-file.ts';
import type { SerialBinding } from './serial/ports.ts';
import type { Servos } from './servos/servos.ts';
import { SimServos } from './servos/sim.ts';
import { SimTracker } from './trackers/sim.ts';
import type { Tracker } from './trackers/tracker.ts';
import type { VirtualArm } from './virtual/arm.ts';
import { virtualArmOf, virtualServosOf } from './virtual/bench.ts';
import type { VirtualDevice, VirtualWire, WireGlitches } from './virtual/wire.ts';

export interface OpenOptions {
  /** Draws a simulated arm's bias and noise. */
  seed?: number;
  /** Draws the noise instead, so that runs on one arm need not share it. */
  noiseSeed?: number;
  /** What another process that wants this arm is told. */
  holder?: string;
}

/** What stands in for hardware. Under a real rig, nothing is plugged into it. */
export interface Bench {
  arm: VirtualArm;
  wires: { servos?: VirtualWire; tracker?: VirtualWire };
}

/** Connects to a rig. A built-in or simulated one comes back enabled; hardware comes back disabled. */
export async function openRig(source: string | RigFile, options?: OpenOptions): Promise<Rig> {
  const file = typeof source === 'string' ? await loadRigFile(source) : source;
  const { rig } = await assembleRig(file, options);
  try {
    await rig.connect();
    if (startsEnabled(file)) await rig.enable();
    return rig;
  } catch (error) {
    await rig.close();
    throw error;
  }
}

/** A simulated rig costs nothing to copy, so a campaign gives each run its own. */
export function isSimulated({ settings }: RigFile): boolean {
  return settings.servos.driver === 'sim';
}

export function startsEnabled(file: RigFile): boolean {
  return file.builtIn || isSimulated(file);
}

/** Joins the drivers that a rig file names, and connects to nothing yet. */
export async function assembleRig(file: RigFile, options: OpenOptions = {}): Promise<{ rig: Rig; bench: Bench }> {
  const { seed = 0, noiseSeed = seed, holder = 'a program that uses Limber' } = options;
  const { name, settings, joints, geometry } = file;
  const simulated = isSimulated(file);
  const real = !simulated && !settings.virtual;
  const bench: Bench = { arm: virtualArmOf(file, seed), wires: {} };
  const rig = new Rig({
    name,
    geometry,
    servos: await createServos(file, bench),
    tracker: await createTracker(file, bench, noiseSeed),
    frame: settings.frame ?? (settings.tracker.driver === 'sim' ? 'arm' : null),
    calibration: joints.map(calibrationOf),
    calibrated: settings.calibrated || simulated,
    rest: joints.map(({ rest }) => radians(rest)),
    speed: radians(settings.speed),
    settleMs: simulated ? 0 : settings.settleMs,
    guarded: settings.guard,
    unattended: file.builtIn,
    truth: real ? undefined : () => bench.arm.jointAngles(),
    reserve: async () => {
      if (real && 'port' in settings.servos)
        return (await import('./rig/reservation.ts')).reservePort(settings.servos.port, holder);
      return () => {
        for (const wire of Object.values(bench.wires)) wire.dispose();
      };
    },
  });
  for (const [joint, { fixedAt }] of joints.entries())
    if (fixedAt !== undefined) rig.declareFixed(joint, radians(fixedAt));
  return { rig, bench };
}

async function createServos(file: RigFile, bench: Bench): Promise<Servos> {
  const { servos, virtual } = file.settings;
  if (servos.driver === 'sim') return new SimServos(bench.arm);
  const device = virtual && (await virtualServosOf(file, bench.arm));
  const { port, binding } = device
    ? await plugIn(bench, 'servos', device, virtual.wire)
    : { ...servos, binding: undefined };
  const joints = file.joints.length;
  switch (servos.driver) {
    case 'line':
      return new (await import('./servos/line/driver.ts')).LineServos({ ...servos, port }, joints, binding);
    case 'firmata':
      return new (await import('./servos/firmata/driver.ts')).FirmataServos({ ...servos, port }, joints, binding);
    default:
      return new (await import('./servos/bus/driver.ts')).BusServos({ ...servos, port }, joints, binding);
  }
}

async function createTracker({ settings }: RigFile, bench: Bench, noiseSeed: number): Promise<Tracker> {
  const { tracker, virtual } = settings;
  switch (tracker.driver) {
    case 'sim':
      return new SimTracker(bench.arm, tracker.noise, noiseSeed);
    case 'push':
      return new (await import('./trackers/push/push-tracker.ts')).PushTracker(tracker);
    case 'camera': {
      const source = virtual && (await import('./virtual/camera/camera.ts')).virtualCamera(bench.arm, virtual.tracker);
      return new (await import('./trackers/camera/camera-tracker.ts')).CameraTracker(tracker, source);
    }
    case 'line': {
      const { LineTracker } = await import('./trackers/line/line-tracker.ts');
      if (!virtual) return new LineTracker(tracker);
      const { VirtualLineTracker } = await import('./virtual/line-tracker.ts');
      const { port, binding } = await plugIn(bench, 'tracker', new VirtualLineTracker(bench.arm, virtual.tracker));
      return new LineTracker({ ...tracker, port }, binding);
    }
  }
}

async function plugIn(
  bench: Bench,
  name: keyof Bench['wires'],
  device: VirtualDevice,
  glitches?: WireGlitches,
): Promise<{ port: string; binding: SerialBinding }> {
  const wire = new (await import('./virtual/wire.ts')).VirtualWire(device, { ...glitches });
  bench.wires[name] = wire;
  return { port: wire.path, binding: wire.binding };
}
