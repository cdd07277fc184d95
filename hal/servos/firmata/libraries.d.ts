// The parts of johnny-five and firmata-io that Limber uses. Neither ships types.

declare module 'firmata-io' {
  import type { EventEmitter } from 'node:events';

  export interface Transport extends EventEmitter {
    write(bytes: Buffer, written: () => void): void;
  }

  export interface Firmata extends EventEmitter {
    pins: { supportedModes: number[]; mode?: number; state?: number }[];
    /** The bytes of the message that it is reading. */
    buffer: number[];
    queryPinState(pin: number, answered: () => void): void;
  }

  const library: { Firmata: new (transport: Transport, options: { reportVersionTimeout: number }) => Firmata };
  export default library;
}

declare module 'johnny-five' {
  import type { EventEmitter } from 'node:events';
  import type { Firmata } from 'firmata-io';

  export interface Board extends EventEmitter {
    pinMode(pin: number, mode: number): void;
    servoWrite(pin: number, microseconds: number): void;
  }

  const library: {
    Board: new (options: { io: Firmata; repl: boolean; sigint: boolean; debug: boolean }) => Board;
    Servo: new (options: { board: Board; pin: number; pwmRange: readonly number[] }) => object;
  };
  export default library;
}
