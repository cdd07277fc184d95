import { radians } from '../../../base/plane.ts';
import { SHORTEST_PULSE } from '../../../firmware-protocol/firmata/messages.ts';
import type { Range } from '../../model/geometry.ts';
import type { FirmataSettings } from './settings.ts';

/** Between a hobby servo's shaft angle and its pulse width in microseconds. */
export class PulseScale {
  private readonly centre: number;
  private readonly perRadian: number;
  private readonly usable: Range;

  constructor({ pulses: [shortest, longest], sweep }: Pick<FirmataSettings, 'pulses' | 'sweep'>) {
    this.centre = (shortest + longest) / 2;
    this.perRadian = (longest - shortest) / radians(sweep);
    this.usable = { min: Math.max(shortest, SHORTEST_PULSE), max: longest };
  }

  get travel(): Range {
    return { min: this.angleOf(this.usable.min), max: this.angleOf(this.usable.max) };
  }

  angleOf(pulse: number): number {
    return (pulse - this.centre) / this.perRadian;
  }

  /** Undefined beyond the travel. */
  pulseOf(angle: number): number | undefined {
    const pulse = Math.round(this.centre + this.perRadian * angle);
    return pulse >= this.usable.min && pulse <= this.usable.max ? pulse : undefined;
  }
}
