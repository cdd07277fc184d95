import { BusServos } from '../../../../hal/servos/bus/driver.ts';
import { busSettingsSchema } from '../../../../hal/servos/bus/settings.ts';
import { VirtualBus } from '../../../../hal/virtual/bus/bus.ts';
import { VirtualWire } from '../../../../hal/virtual/wire.ts';

export const DRIVERS = ['dynamixel1', 'dynamixel2', 'feetech'];

/** The bus driver on virtual servos, as `servoBench` takes it. `device` is how they differ from its settings. */
export const busSubject = (driver, settings = {}, device = {}) => ({
  resolution: driver === 'dynamixel1' ? 0.006 : 0.002,
  speed: 6,
  checksummed: true,
  make(arm) {
    const bus = new VirtualBus(arm, { driver, ...settings, ...device });
    const wire = new VirtualWire(bus);
    const parsed = busSettingsSchema.parse({ driver, port: wire.path, ...settings });
    const servos = new BusServos(parsed, arm.geometry.links.length, wire.binding);
    return { servos, wire, bus, energised: () => bus.energised };
  },
});
