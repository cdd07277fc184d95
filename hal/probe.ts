import { hasCode } from '../base/errors.ts';
import { validate } from '../base/validate.ts';
import { FAMILIES, type FamilyName } from '../firmware-protocol/bus/families.ts';
import type { DeviceListener } from './device.ts';
import { reservePort } from './rig/reservation.ts';
import { type RigSettings, rigFileSchema } from './rig-schema.ts';
import { SerialLink } from './serial/link.ts';
import type { PortSettings } from './serial/settings.ts';
import { type FoundServo, scanBus } from './servos/bus/scan.ts';
import { type BusSettings, idsByJoint } from './servos/bus/settings.ts';
import { LineSession } from './servos/line/session.ts';
import { LineTracker } from './trackers/line/line-tracker.ts';
import { lineTrackerSchema } from './trackers/line/settings.ts';

export { type FoundServo, idsByJoint };

type ServoSettings = RigSettings['servos'];

/** In the order in which they are probed: Firmata would take a bus's packets for commands, so it comes before them. */
export const SERVO_DRIVERS = ['line', 'firmata', 'dynamixel2', 'dynamixel1', 'feetech'] as const;
export type ServoDriver = (typeof SERVO_DRIVERS)[number];

/** What answers on a port. */
export interface FoundDevice extends PortSettings {
  role: 'servos' | 'tracker';
  driver: ServoDriver;
  description: string;
  servos?: FoundServo[];
}

export interface ProbeOptions {
  /** Instead of each driver's usual rate. */
  baud?: number;
  /** Speak only this protocol; a bus is then tried at all its rates. */
  driver?: ServoDriver;
  onTry?(what: string): void;
}

const UNHEARD: DeviceListener = { fault() {}, packet() {} };
const HELLO_RETRY_MS = 100;

export function isBus(servos: ServoSettings): servos is BusSettings {
  return Object.hasOwn(FAMILIES, servos.driver);
}

/** Lists the servos on a bus, and only reads. If fewer than `expected` answer at its baud rate, the others are tried too. */
export function scanServos(servos: BusSettings, expected: number): Promise<FoundServo[]> {
  return holding(servos.port, async () => {
    const found = await scanBus(servos);
    const heard = found.length + found.filter(({ shared }) => shared).length;
    if (heard >= expected) return found;
    const elsewhere = (await scanBus(servos, { allBauds: true })).filter(({ baud }) => baud !== servos.baud);
    // A port that has no real baud rate, such as a pseudo-terminal, shows the same servos at every rate.
    const all = [...found, ...elsewhere];
    return all.filter((servo) => servo === all.find(({ id }) => id === servo.id));
  });
}

/** Listens to a port, then greets it in each protocol until something answers. Moves nothing; a board may restart. */
export function probePort(port: string, { baud, driver, onTry }: ProbeOptions = {}): Promise<FoundDevice | undefined> {
  const candidates = (driver ? [driver] : SERVO_DRIVERS).map(
    (name) =>
      validate(rigFileSchema.shape.servos, { driver: name, port, baud }, 'port') as ServoSettings & PortSettings,
  );
  return holding(port, async () => {
    if (!driver) {
      onTry?.('a line tracker');
      const tracker = await hearTracker(port, baud);
      if (tracker) return tracker;
    }
    let doubtful: FoundDevice | undefined;
    for (const servos of candidates) {
      onTry?.(servos.driver);
      const found = await greet(servos, driver !== undefined && baud === undefined).catch((error) => {
        if (!hasCode(error, 'device-timeout')) throw error;
      });
      // Feetech and Dynamixel 1.0 share their packets, and only the model numbers tell them apart.
      if (found?.servos?.every(({ model }) => !model)) doubtful ??= found;
      else if (found) return found;
    }
    return doubtful;
  });
}

async function hearTracker(port: string, baud?: number): Promise<FoundDevice | undefined> {
  const settings = lineTrackerSchema.parse({ driver: 'line', port, baud });
  const tracker = new LineTracker(settings);
  await tracker.connect(UNHEARD);
  const { problem, visible } = tracker.status();
  await tracker.close();
  const description = `a line tracker, whose marker is ${visible ? 'in view' : 'hidden'}`;
  return problem ? undefined : { role: 'tracker', driver: 'line', port, baud: settings.baud, description };
}

async function greet(servos: ServoSettings & PortSettings, allBauds: boolean): Promise<FoundDevice | undefined> {
  const { port, baud, driver } = servos;
  const device = { role: 'servos', driver: driver as ServoDriver, port, baud } as const;
  if (isBus(servos)) {
    let found = await scanBus(servos);
    if (found.length === 0 && allBauds) found = await scanBus(servos, { allBauds });
    const description = `${FAMILIES[driver as FamilyName].title} servos`;
    return found.length > 0 ? { ...device, baud: found[0].baud, description, servos: found } : undefined;
  }
  const link = new SerialLink(servos);
  try {
    return { ...device, description: await (driver === 'firmata' ? greetFirmata(link) : greetLineBoard(link)) };
  } finally {
    await link.close();
  }
}

async function greetFirmata(link: SerialLink): Promise<string> {
  const { FirmataSession } = await import('./servos/firmata/session.ts');
  const { servoPins } = await FirmataSession.open(link, UNHEARD);
  return `a Firmata board, which can drive servos on pins ${servoPins.join(', ')}`;
}

async function greetLineBoard(link: SerialLink): Promise<string> {
  const session = new LineSession(link, HELLO_RETRY_MS, { packet() {}, reply() {}, failed() {} });
  await session.open();
  const reply = await session.request({ verb: 'HELLO' });
  if (reply.verb !== 'HELLO') throw link.noAnswer("a board with Limber's firmware");
  return `the board "${reply.identity}", with ${reply.servos} servos and ${reply.feedback ? '' : 'no '}position feedback`;
}

async function holding<Result>(port: string, work: () => Promise<Result>): Promise<Result> {
  const release = reservePort(port, 'a scan of the port');
  return work().finally(release);
}
