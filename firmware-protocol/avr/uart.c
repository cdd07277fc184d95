#include "uart.h"

#include <avr/interrupt.h>
#include <stdint.h>
#include <util/atomic.h>

#define BAUD 115200
// 16 MHz gives 117647 baud, 2.1% fast, as it does on every Arduino.
#define BAUD_TOL 3
#include <util/setbaud.h>

// The 8-bit indices wrap by themselves, and are read and written in one instruction.
typedef struct {
  char bytes[256];
  uint8_t head, tail;
} Ring;

static volatile Ring incoming, outgoing;

void uart_start(void) {
  UBRR0H = UBRRH_VALUE;
  UBRR0L = UBRRL_VALUE;
  UCSR0A = USE_2X << U2X0;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
}

// A byte that finds no room is lost, and its frame then fails its checksum.
ISR(USART_RX_vect) {
  char byte = UDR0;
  if ((uint8_t)(incoming.head + 1) != incoming.tail) incoming.bytes[incoming.head++] = byte;
}

ISR(USART_UDRE_vect) {
  UDR0 = outgoing.bytes[outgoing.tail++];
  if (outgoing.head == outgoing.tail) UCSR0B &= ~_BV(UDRIE0);
}

bool uart_has_byte(void) {
  return incoming.head != incoming.tail;
}

char uart_read(void) {
  char byte = incoming.bytes[incoming.tail];
  incoming.tail++;
  return byte;
}

void uart_write(char byte) {
  while ((uint8_t)(outgoing.head + 1) == outgoing.tail) {}
  outgoing.bytes[outgoing.head] = byte;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    outgoing.head++;
    UCSR0B |= _BV(UDRIE0);
  }
}
