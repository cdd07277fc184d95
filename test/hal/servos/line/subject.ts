import { LineServos } from '../../../../hal/servos/line/driver.ts';
import { lineServosSchema } from '../../../../hal/servos/line/settings.ts';
import { VirtualLineBoard } from '../../../../hal/virtual/line-board.ts';
import { VirtualWire } from '../../../../hal/virtual/wire.ts';

/** The line driver on a virtual board, as `servoBench` takes it. */
export const lineSubject = ({ declared = {}, settings = {}, joints = undefined } = {}) => ({
  resolution: 1e-4,
  speed: 1000,
  checksummed: true,
  make(arm) {
    const board = new VirtualLineBoard(arm, declared);
    const wire = new VirtualWire(board);
    const parsed = lineServosSchema.parse({ driver: 'line', port: wire.path, ...settings });
    const servos = new LineServos(parsed, joints ?? arm.geometry.links.length, wire.binding);
    return { servos, wire, energised: () => board.energised };
  },
});
