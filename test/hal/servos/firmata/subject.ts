import { FirmataServos } from '../../../../hal/servos/firmata/driver.ts';
import { firmataSettingsSchema } from '../../../../hal/servos/firmata/settings.ts';
import { VirtualFirmataBoard } from '../../../../hal/virtual/firmata-board.ts';
import { VirtualWire } from '../../../../hal/virtual/wire.ts';

/** The Firmata driver on a virtual board, as `servoBench` takes it. `device` is how that differs from its settings. */
export const firmataSubject = (settings = {}, device = {}) => ({
  resolution: 0.002,
  speed: 4,
  make(arm) {
    const parsed = firmataSettingsSchema.parse({ driver: 'firmata', port: 'virtual', ...settings });
    const board = new VirtualFirmataBoard(arm, { ...parsed, ...device });
    const wire = new VirtualWire(board);
    const servos = new FirmataServos({ ...parsed, port: wire.path }, arm.geometry.links.length, wire.binding);
    return { servos, wire, energised: () => board.energised };
  },
});
