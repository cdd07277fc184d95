import { asLimberError, type LimberError, messageOf } from '../../base/errors.ts';
import type { ServoStatus } from '../servos/servos.ts';
import type { TrackerStatus } from '../trackers/tracker.ts';
import { toJoint } from './calibration.ts';
import type { DeviceName } from './latch.ts';
import type { RigParts } from './parts.ts';

export interface Packet {
  device: DeviceName;
  direction: 'sent' | 'received';
  frame: string | Uint8Array;
}

export interface RigHealth {
  /** Each joint's `angle` is a joint angle here, not a shaft angle. */
  servos: { problem?: string; joints: ServoStatus[] };
  tracker: TrackerStatus;
}

interface DeviceEvents {
  fault(device: DeviceName, error: LimberError): void;
  packet(packet: Packet): void;
}

/** The rig's connections to its servos and tracker. Whatever goes wrong with one is reported as that device's fault. */
export class Devices {
  private unreserve?: () => void;
  private polling?: Promise<RigHealth>;

  constructor(
    private readonly parts: RigParts,
    private readonly events: DeviceEvents,
  ) {}

  /** Tries every device, so that each one's fault is known, and throws the first. */
  async connect(devices: readonly DeviceName[]): Promise<void> {
    this.unreserve ??= await this.parts.reserve?.();
    const connections = devices.map((device) =>
      this.use(device, () =>
        this.parts[device].connect({
          fault: (error) => this.events.fault(device, error),
          packet: (direction, frame) => this.events.packet({ device, direction, frame }),
        }),
      ),
    );
    await Promise.allSettled(connections);
    await Promise.all(connections);
  }

  /** Calls a device. A failure is a fault, unless `signal` cut the call short. */
  async use<Result>(device: DeviceName, call: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      signal?.throwIfAborted();
      const fault = asLimberError(error, 'device-error');
      this.events.fault(device, fault);
      throw fault;
    }
  }

  /** Asks the devices now. Callers who overlap share one answer, so that they cannot crowd the wire. */
  health(): Promise<RigHealth> {
    this.polling ??= this.poll().finally(() => {
      this.polling = undefined;
    });
    return this.polling;
  }

  async close(): Promise<void> {
    await Promise.all([this.parts.servos.close(), this.parts.tracker.close()]);
    this.unreserve?.();
    this.unreserve = undefined;
  }

  private async poll(): Promise<RigHealth> {
    const { servos, tracker, calibration } = this.parts;
    try {
      const joints = (await servos.status()).map((status, joint) => ({
        ...status,
        angle: status.angle === null ? null : toJoint(calibration[joint], status.angle),
      }));
      const problems = joints.flatMap(({ problem }, joint) => (problem ? [`joint ${joint}: ${problem}`] : []));
      return { servos: { problem: problems.join('; ') || undefined, joints }, tracker: tracker.status() };
    } catch (error) {
      return { servos: { problem: messageOf(error), joints: [] }, tracker: tracker.status() };
    }
  }
}
