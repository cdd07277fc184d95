import type { LimberError } from '../base/errors.ts';

/** How a connected device tells the rig what it was not asked. */
export interface DeviceListener {
  /** The device failed between calls or during one: unplugged, rebooted, overheated. May come more than once. */
  fault(error: LimberError): void;
  /** One frame on the wire, for the packet trace: a line of text, or bytes. */
  packet(direction: 'sent' | 'received', frame: string | Uint8Array): void;
}
