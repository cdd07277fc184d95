#include "servos.h"

#include <avr/interrupt.h>
#include <util/atomic.h>

#define TICKS_PER_US 2
#define CENTRE_US 1500
#define SLOT_TICKS (1000000L * TICKS_PER_US / ROUNDS_PER_SECOND / SERVOS)

// Servos 0 to 5 are on PD2 to PD7, and servos 6 and 7 on PB0 and PB1.
#define PORTD_PINS 0xFC
#define PORTB_PINS 0x03

_Static_assert(TRAVEL_US > 0 && TRAVEL_US <= 1000, "TRAVEL_US must be from 1 to 1000");
_Static_assert(TRAVEL_DEGREES > 0 && TRAVEL_DEGREES <= 150, "TRAVEL_DEGREES must be from 1 to 150");

volatile bool round_ended;
// Zero while the servo is off.
static volatile uint16_t pulse_ticks[SERVOS];
static int16_t angles[SERVOS];

void servos_start(void) {
  DDRD |= PORTD_PINS;
  DDRB |= PORTB_PINS;
  OCR1A = SLOT_TICKS;
  // At its reset value of 0, match B would come with the start of the first pulse, and cut it to a glitch.
  OCR1B = CENTRE_US * TICKS_PER_US;
  TCCR1A = 0;
  TCCR1B = _BV(WGM12) | _BV(CS11);
  TIMSK1 = _BV(OCIE1A) | _BV(OCIE1B);
}

// Timer 1 gives each servo a slot in turn. Its pulse begins with the slot, and ends at compare match B.
ISR(TIMER1_COMPA_vect) {
  static uint8_t servo;
  if (pulse_ticks[servo]) {
    uint16_t pin = 4 << servo;
    OCR1B = TCNT1 + pulse_ticks[servo];
    PORTD |= pin & PORTD_PINS;
    PORTB |= pin >> 8;
  }
  servo = (servo + 1) % SERVOS;
  if (servo == 0) round_ended = true;
}

ISR(TIMER1_COMPB_vect) {
  PORTD &= ~PORTD_PINS;
  PORTB &= ~PORTB_PINS;
}

static void set_pulse(uint8_t servo, uint16_t ticks) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) pulse_ticks[servo] = ticks;
}

void servo_set(uint8_t servo, int16_t angle) {
  angles[servo] = angle;
  set_pulse(servo, CENTRE_US * TICKS_PER_US + (int32_t)angle * TRAVEL_US * TICKS_PER_US / TRAVEL);
}

bool servo_is_on(uint8_t servo) {
  return pulse_ticks[servo] != 0;
}

int16_t servo_angle(uint8_t servo) {
  return angles[servo];
}

void servos_release(void) {
  for (uint8_t servo = 0; servo < SERVOS; servo++) set_pulse(servo, 0);
}
