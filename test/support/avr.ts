import {
  AVRADC,
  AVRIOPort,
  AVRTimer,
  AVRUSART,
  adcConfig,
  avrInstruction,
  CPU,
  portBConfig,
  portCConfig,
  portDConfig,
  timer0Config,
  timer1Config,
  timer2Config,
  usart0Config,
} from 'avr8js';

const CYCLES_PER_US = 16;
const FLASH_BYTES = 32_768;
const SRAM_BYTES = 2048;
const SLEEP_OPCODE = 0x9588;
/** On a loaded machine the chip falls behind the clock, and never holds the event loop for longer than this takes. */
const LONGEST_SLICE_US = 10_000;

function loadHex(hex) {
  const flash = Buffer.alloc(FLASH_BYTES);
  for (const [, address, data] of hex.matchAll(/^:\w\w(\w{4})00(\w*)\w\w/gm)) {
    flash.write(data, Number.parseInt(address, 16), 'hex');
  }
  return new Uint16Array(flash.buffer, flash.byteOffset, FLASH_BYTES / 2);
}

/**
 * An Arduino Uno that runs an Intel hex image, as a `VirtualDevice`. The pulses on its pins D2 to D9 turn servos 0 to
 * 7 of a virtual arm, by `angleOf(microseconds)`. It never runs faster than `pace` times real time.
 */
export class EmulatedUno {
  pace = 1;
  /** Every pulse so far: `{ servo, at, width }`, in the chip's own microseconds. */
  pulses = [];
  #incoming = [];
  #outgoing = [];

  constructor(hex, arm, { baud, angleOf }) {
    Object.assign(this, { flash: loadHex(hex), arm, baud, angleOf });
  }

  /** The chip's microseconds since it booted. Assert on these, never on the wall clock. */
  get now() {
    return this.cpu.cycles / CYCLES_PER_US;
  }

  get energised() {
    return this.pulses.length > 0 && this.now - this.pulses.at(-1).at < 50_000;
  }

  powerOn(send) {
    this.dispose();
    this.cpu = new CPU(this.flash, SRAM_BYTES);
    this.pulses = [];
    this.#incoming = [];
    this.#outgoing = [];
    for (const config of [timer0Config, timer1Config, timer2Config]) new AVRTimer(this.cpu, config);
    new AVRADC(this.cpu, adcConfig);
    new AVRIOPort(this.cpu, portCConfig);
    this.#watchPins(portDConfig, [2, 3, 4, 5, 6, 7], 0);
    this.#watchPins(portBConfig, [0, 1], 6);
    this.#attachSerial();

    let last = performance.now();
    this.timer = setInterval(() => {
      const elapsedUs = 1000 * (performance.now() - last);
      last = performance.now();
      this.run(this.pace * Math.min(elapsedUs, LONGEST_SLICE_US));
      if (this.#outgoing.length) send(Buffer.from(this.#outgoing.splice(0)));
    }, 1);
  }

  receive(bytes) {
    for (const byte of bytes) this.#incoming.push(byte);
  }

  dispose() {
    clearInterval(this.timer);
  }

  run(microseconds) {
    const { cpu, flash } = this;
    const end = cpu.cycles + microseconds * CYCLES_PER_US;
    this.#feed();
    while (cpu.cycles < end) {
      // avr8js takes SLEEP for a no-op. Skipping to the next event instead makes an idle chip nearly free.
      const asleep = flash[cpu.pc] === SLEEP_OPCODE;
      avrInstruction(cpu);
      if (asleep && cpu.nextInterrupt < 0 && cpu.nextClockEvent)
        cpu.cycles = Math.max(cpu.cycles, cpu.nextClockEvent.cycles);
      cpu.tick();
    }
  }

  #attachSerial() {
    const { cpu } = this;
    const usart = new AVRUSART(cpu, usart0Config, CYCLES_PER_US * 1e6);
    usart.onByteTransmit = (byte) => this.#outgoing.push(byte);
    usart.onRxComplete = () => this.#feed();
    this.usart = usart;

    // Unlike the chip, avr8js forgets an unread byte whenever the control register is written.
    const writeControl = cpu.writeHooks[usart0Config.UCSRB];
    cpu.writeHooks[usart0Config.UCSRB] = (...written) => {
      const unread = cpu.data[usart0Config.UCSRA] & usart.RXC.flagMask;
      writeControl(...written);
      if (unread) cpu.setInterruptFlag(usart.RXC);
      return true;
    };
  }

  #feed() {
    if (this.#incoming.length && this.usart.writeByte(this.#incoming[0])) this.#incoming.shift();
  }

  #watchPins(config, bits, firstServo) {
    const risenAt = [];
    new AVRIOPort(this.cpu, config).addListener((value) => {
      for (const [index, bit] of bits.entries()) {
        const at = risenAt[index];
        risenAt[index] = value & (1 << bit) ? (at ?? this.now) : undefined;
        if (at === undefined || risenAt[index] !== undefined) continue;
        const pulse = { servo: firstServo + index, at, width: this.now - at };
        this.pulses.push(pulse);
        this.arm.turn(pulse.servo, this.angleOf(pulse.width));
      }
    });
  }
}
