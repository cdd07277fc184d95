import { MockPortBinding } from '@serialport/binding-mock';
import { Random } from '../../base/random.ts';
import type { PortInfo, SerialBinding } from '../serial/ports.ts';

/** A device as its serial port sees it. It knows nothing of what carries its bytes: a `VirtualWire`, or a real port. */
export interface VirtualDevice {
  readonly baud: number;
  /** Boots, forgetting what a power cut would make it forget; a second call is a reboot. Each `send` is one frame. */
  powerOn(send: (frame: Uint8Array) => void): void;
  /** Bytes from the host, cut anywhere. */
  receive(bytes: Uint8Array): void;
  /** Stops its timers. */
  dispose(): void;
}

export type Direction = 'to-device' | 'to-host';

/** What can go wrong between any host and any device. Each may be changed at any time. */
export interface WireGlitches {
  /** Frames arrive in pieces, in both directions. */
  split?: boolean;
  /** The device's frames pile up for a few milliseconds, and arrive as one chunk. */
  merge?: boolean;
  /** The chance that a frame, in either direction, has one byte changed. */
  corrupt?: number;
  /** The chance that a frame, in either direction, is lost. */
  drop?: number;
  /** The chance that a frame of the device's is held up, with all behind it, and for how long. */
  late?: { chance: number; ms: number };
  /** Frames take their time at the baud rate, one after another as on a bus, and each of the device's starts late. */
  wireTime?: boolean;
  garbageAtOpen?: boolean;
  /** Opening the port resets the device, as on an Arduino: it is deaf and mute for this long, and then boots. */
  resetAtOpenMs?: number;
  /** The adapter hears what it sends. */
  echo?: boolean;
  busy?: boolean;
  notPermitted?: boolean;
  /** Sees each frame before any other glitch does, and loses it by returning false. */
  filter?(frame: Buffer, direction: Direction): boolean;
}

const MERGE_MS = 4;
/** A Dynamixel's return delay as it leaves the factory. */
const RETURN_DELAY_MS = 0.5;
let wiresMade = 0;

/**
 * A USB cable from serialport's mock binding to a virtual device, which it powers on. Each wire is a binding with one
 * port, so nothing goes into the mock's global registry. At any baud rate but the device's, both ends hear noise.
 */
export class VirtualWire {
  private readonly serialNumber = `virtual-${wiresMade++}`;
  path = `mock://${this.serialNumber}`;
  readonly binding: SerialBinding = {
    list: async () => (this.plugged ? [this.info()] : []),
    open: async (options) => this.open(options),
  };

  private readonly random: Random;
  private readonly timers = new Set<NodeJS.Timeout>();
  private port?: MockPortBinding;
  private plugged = true;
  private booting = false;
  private disposed = false;
  /** Frames for the host that are being held up. */
  private held?: Buffer[];
  /** What becomes of each frame that is on the wire, and when the last will have crossed. */
  private readonly crossing: (() => void)[] = [];
  private freeAt = 0;

  constructor(
    private readonly device: VirtualDevice,
    public glitches: WireGlitches = {},
    seed = 1,
  ) {
    this.random = new Random(seed, 'wire');
    this.reboot();
  }

  /** A brown-out: the device starts afresh while the port stays open. */
  reboot(): void {
    this.booting = false;
    this.device.powerOn((frame) => this.cross(frame, RETURN_DELAY_MS, (bytes) => this.fromDevice(bytes)));
  }

  /** Pulls the cable without a sound: reads just wait, and the next write fails. The device keeps its power. */
  unplug(): void {
    this.plugged = false;
    this.port = undefined;
  }

  /** Plugs the cable in again. The port comes back under another name. */
  replug(): void {
    this.plugged = true;
    this.path += '+';
  }

  dispose(): void {
    this.disposed = true;
    this.unplug();
    for (const timer of this.timers) clearTimeout(timer);
    this.device.dispose();
  }

  private info(): PortInfo {
    const { path, serialNumber } = this;
    return { path, serialNumber, manufacturer: 'Limber', vendorId: '0000', productId: '0000' };
  }

  private open(options: { path: string; baudRate: number }): MockPortBinding {
    // The words are those of serialport's Linux binding.
    const { path } = options;
    if (!this.plugged || path !== this.path) throw new Error(`Error: No such file or directory, cannot open ${path}`);
    if (this.glitches.notPermitted) throw new Error(`Error: Permission denied, cannot open ${path}`);
    if (this.glitches.busy || this.port?.isOpen)
      throw new Error('Error Resource temporarily unavailable Cannot lock port');

    const port = new MockPortBinding({ data: Buffer.alloc(0), maxReadSize: 1024, info: this.info() }, options);
    const requireCable = async (): Promise<void> => {
      if (this.port !== port) throw new Error('EIO: i/o error');
    };
    const write = port.write.bind(port);
    port.drain = requireCable;
    port.write = async (bytes) => {
      await requireCable();
      await write(bytes);
      this.cross(bytes, 0, (frame) => this.fromHost(frame));
    };
    this.port = port;

    if (this.glitches.garbageAtOpen) this.deliver(this.noise(40));
    if (this.glitches.resetAtOpenMs !== undefined) {
      this.booting = true;
      this.after(this.glitches.resetAtOpenMs, () => this.reboot());
    }
    return port;
  }

  private cross(frame: Uint8Array, delayMs: number, arrive: (frame: Buffer) => void): void {
    const bytes = Buffer.from(frame);
    if (this.glitches.wireTime) {
      const now = performance.now();
      this.freeAt = Math.max(this.freeAt, now) + delayMs + (10_000 * bytes.length) / this.device.baud;
      this.crossing.push(() => arrive(bytes));
      this.after(this.freeAt - now, () => this.crossing.shift()?.());
    } else arrive(bytes);
  }

  private fromHost(frame: Buffer): void {
    if (this.glitches.echo) this.deliver(frame);
    const bytes = this.spoil(frame, 'to-device');
    if (bytes) this.inPieces(bytes, (piece) => this.device.receive(piece));
  }

  private fromDevice(frame: Buffer): void {
    const bytes = this.port?.isOpen && this.spoil(frame, 'to-host');
    if (!bytes) return;
    const { late, merge } = this.glitches;
    const holdMs = late && this.happens(late.chance) ? late.ms : merge ? MERGE_MS : 0;
    if (this.held) this.held.push(bytes);
    else if (holdMs) this.hold([bytes], holdMs);
    else this.deliver(bytes);
  }

  private hold(frames: Buffer[], ms: number): void {
    this.held = frames;
    this.after(ms, () => {
      this.held = undefined;
      this.deliver(Buffer.concat(frames));
    });
  }

  private deliver(bytes: Buffer): void {
    const port = this.port;
    this.inPieces(bytes, (piece) => {
      if (port?.isOpen && port === this.port) port.emitData(piece);
    });
  }

  /** Each piece takes a turn of the event loop, as real I/O does, so that a busy wire starves nothing else. */
  private inPieces(bytes: Buffer, take: (piece: Buffer) => void): void {
    for (let start = 0; start < bytes.length; ) {
      const piece = bytes.subarray(start, this.glitches.split ? start + 1 + this.random.below(8) : undefined);
      start += piece.length;
      setImmediate(() => this.disposed || take(piece));
    }
  }

  private spoil(frame: Buffer, direction: Direction): Buffer | undefined {
    const { filter, drop, corrupt } = this.glitches;
    if (filter?.(frame, direction) === false || this.booting || this.happens(drop)) return undefined;
    if (this.port?.openOptions.baudRate !== this.device.baud) return this.noise(frame.length);
    if (!this.happens(corrupt)) return frame;
    const corrupted = Buffer.from(frame);
    corrupted[this.random.below(frame.length)] ^= 1 + this.random.below(255);
    return corrupted;
  }

  private happens(chance = 0): boolean {
    return chance > 0 && this.random.uniform() < chance;
  }

  private noise(length: number): Buffer {
    return Buffer.from(Array.from({ length }, () => this.random.below(256)));
  }

  private after(ms: number, action: () => void): void {
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      action();
    }, ms);
    this.timers.add(timer);
  }
}
