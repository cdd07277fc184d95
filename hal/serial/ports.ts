import { LimberError, messageOf } from '../../base/errors.ts';

export interface PortInfo {
  path: string;
  manufacturer?: string;
  serialNumber?: string;
  pnpId?: string;
  vendorId?: string;
  productId?: string;
}

/** A serialport binding, which lists and opens ports: the operating system's, or a `VirtualWire`'s. */
export interface SerialBinding {
  list(): Promise<PortInfo[]>;
  open(options: { path: string; baudRate: number }): Promise<unknown>;
}

export interface ListedPort extends PortInfo {
  /** The name to put in a rig file: on Linux, the one that survives replugging. */
  stablePath: string;
}

export async function systemBinding(): Promise<SerialBinding> {
  return (await import('serialport')).SerialPort.binding;
}

/** The serial ports of this machine, USB devices first. Opens none of them. */
export async function listPorts(binding?: SerialBinding): Promise<ListedPort[]> {
  const ports = await (binding ?? (await systemBinding())).list().catch((cause) => {
    throw new LimberError('port-unavailable', `Cannot list serial ports: ${messageOf(cause)}`, { cause });
  });
  return ports
    .map((port) => ({
      ...port,
      stablePath: port.pnpId && port.path.startsWith('/dev/') ? `/dev/serial/by-id/${port.pnpId}` : port.path,
    }))
    .sort((a, b) => Number(!a.vendorId) - Number(!b.vendorId) || a.path.localeCompare(b.path, 'en', { numeric: true }));
}

/**
 * Where the USB device that was at `path` among the ports `before` is `now`; undefined if it is gone. A port that is
 * not known as a USB device keeps its name.
 */
export function findAgain(path: string, before: readonly PortInfo[], now: readonly PortInfo[]): string | undefined {
  const device = before.find((port) => port.path === path);
  if (!device?.vendorId) return path;
  const alike = (port: PortInfo): boolean =>
    port.vendorId === device.vendorId &&
    port.productId === device.productId &&
    port.serialNumber === device.serialNumber;
  const candidates = now.filter(alike).map((port) => port.path);
  if (candidates.includes(path)) return path;
  // Cheap adapters have no serial number, so a twin that was there all along must not be taken for the device.
  const twins = before.filter(alike).map((port) => port.path);
  const newcomers = candidates.filter((candidate) => !twins.includes(candidate));
  return newcomers.length === 1 ? newcomers[0] : undefined;
}

// serialport passes on only the text of the system's error. Windows says "Access denied" of a port that is in use.
const OPEN_FAILURES: [RegExp, string][] = [
  [
    /cannot lock|busy|access denied/i,
    'is busy. Close the program that has it open: another Limber, a serial monitor or ModemManager.',
  ],
  [
    /permission denied|not permitted/i,
    'may not be opened by this user. On Linux, run `sudo usermod -aG dialout $USER`, then log in again.',
  ],
  [/no such|not found/i, 'does not exist. Plug the device in; `limber ports` lists the ports there are.'],
];

export function openFailure(path: string, cause: unknown): LimberError {
  const message = messageOf(cause);
  const known = OPEN_FAILURES.find(([pattern]) => pattern.test(message.replace(path, '')));
  const advice = known?.[1] ?? `cannot be opened as a serial port: ${message}`;
  return new LimberError('port-unavailable', `The port ${path} ${advice}`, { cause });
}
