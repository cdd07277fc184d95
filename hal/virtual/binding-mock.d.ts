// The package's `exports` hide its own types from TypeScript.
declare module '@serialport/binding-mock' {
  export class MockPortBinding {
    constructor(state: { data: Buffer; maxReadSize: number; info: object }, openOptions: { baudRate: number });
    readonly openOptions: { baudRate: number };
    readonly isOpen: boolean;
    emitData(data: Buffer): void;
    write(bytes: Buffer): Promise<void>;
    drain(): Promise<void>;
  }
}
