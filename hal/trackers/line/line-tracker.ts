import type { Point } from '../../../base/plane.ts';
import { MAX_LINE } from '../../../firmware-protocol/line/frame.ts';
import { decodeTrackerLine } from '../../../firmware-protocol/line/tracker.ts';
import { splitLines } from '../../serial/lines.ts';
import { SerialLink } from '../../serial/link.ts';
import type { SerialBinding } from '../../serial/ports.ts';
import { METRES_PER_UNIT } from '../settings.ts';
import { HIDDEN, type Sighting, StreamingTracker } from '../stream.ts';
import { parsePlainLine } from './plain.ts';
import type { LineTrackerSettings } from './settings.ts';

/** An Arduino restarts when its port is opened, and takes about 2 s. */
const BOOT_MS = 3000;

/** Listens to a serial port, and never writes to it. */
export class LineTracker extends StreamingTracker {
  private readonly link: SerialLink;
  /** Of the last checksummed line. Once there is one, a plain line can only be a piece of a broken one. */
  private sequence?: number;
  /** The last line, if it could not be read. */
  private unreadable?: string;

  constructor(
    private readonly settings: LineTrackerSettings,
    binding?: SerialBinding,
  ) {
    super(settings);
    this.link = new SerialLink(settings, binding);
  }

  protected async open(): Promise<void> {
    this.sequence = undefined;
    this.unreadable = undefined;
    await this.link.open({
      data: splitLines(MAX_LINE, (line) => this.hear(line)),
      lost: (error) => this.lose(error),
    });
    // Silence is no failure here: some trackers print nothing while the marker is hidden.
    await this.firstReport(BOOT_MS);
  }

  protected release(): Promise<void> {
    return this.link.close();
  }

  protected explainSilence(): string {
    const expected = `Expected lines such as "0.12,0.5" on ${this.link.path} at ${this.settings.baud} baud`;
    if (this.unreadable === undefined) return `${expected}. Check the power, the cable and the baud rate.`;
    if (/[^\t -~]/.test(this.unreadable)) return `${expected}, but heard noise. The baud rate is probably wrong.`;
    return `${expected}, but heard ${JSON.stringify(this.unreadable)}.`;
  }

  private hear(line: string): void {
    this.listener?.packet('received', line);
    this.unreadable = undefined;
    const checked = decodeTrackerLine(line);
    if (checked) {
      this.report(this.sightingOf(checked.position), 0, checked.sequence === this.sequence);
      this.sequence = checked.sequence;
      return;
    }
    const plain = this.sequence === undefined ? parsePlainLine(line) : undefined;
    if (plain === undefined) this.unreadable = line;
    else if (this.settings.hiddenAt.some(([x, y]) => x === plain?.x && y === plain.y)) this.report(HIDDEN);
    else this.report(this.sightingOf(plain));
  }

  private sightingOf(position: Point | null): Sighting {
    const unit = METRES_PER_UNIT[this.settings.units];
    return position ? { x: position.x * unit, y: position.y * unit } : HIDDEN;
  }
}
