// Limber's line protocol (../line/PROTOCOL.md) on an ATmega328P with eight hobby servos.

#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <stdlib.h>
#include <string.h>

#include "frames.h"
#include "servos.h"
#include "uart.h"

#define PROTOCOL_VERSION 1
#define MAX_DIGITS 7
// Stands for `?` in a move.
#define LEAVE_ALONE INT32_MAX
#define SPEED_LIMIT (TOP_SPEED * 100L)

_Static_assert(TOP_SPEED > 0 && TOP_SPEED <= 1000, "TOP_SPEED must be from 1 to 1000");

typedef enum { HELLO, PING, STOP, RELEASE, ENERGISE, MOVE, VERBS } Verb;
static const char *const VERB_WORDS[] = {"HELLO", "PING", "STOP", "OFF", "ON", "MOVE"};

typedef enum { OFF, HOLDING, MOVING, ARRIVED } Phase;
static const char *const PHASE_WORDS[] = {"OFF", "HOLDING", "MOVING", "ARRIVED"};

typedef struct {
  Verb verb;
  // May be more than `numbers` holds.
  uint8_t count;
  int32_t numbers[1 + SERVOS];
} Command;

// The word for why a command is refused, or NULL if it is not.
typedef const char *Refusal;

static Phase phase;
// Why the board obeys nothing but HELLO, or NULL.
static const char *reset_cause;
static uint16_t last_sequence;
static uint8_t silent_rounds;

static struct {
  uint16_t sequence;
  uint8_t servos;
  int16_t from[SERVOS], by[SERVOS];
  // `covered` is the distance that the leading servo has gone, times ROUNDS_PER_SECOND so that nothing is rounded.
  int32_t speed, furthest, covered;
} move;

static void say(uint16_t sequence, const char *verb, const char *word) {
  frame_begin(sequence);
  frame_word(verb);
  frame_word(word);
  frame_end();
}

static void say_hello(uint16_t sequence) {
  frame_begin(sequence);
  frame_word("HELLO");
  frame_number(PROTOCOL_VERSION);
  frame_word(IDENTITY);
  frame_number(SERVOS);
  frame_number(-TRAVEL);
  frame_number(TRAVEL);
  frame_number(SPEED_LIMIT);
  frame_number(false);
  frame_end();
}

static void say_state(uint16_t sequence) {
  frame_begin(sequence);
  frame_word("STATE");
  frame_word(PHASE_WORDS[phase]);
  for (uint8_t servo = 0; servo < SERVOS; servo++) {
    if (servo_is_on(servo)) frame_number(servo_angle(servo));
    else frame_word("?");
  }
  frame_end();
}

static void release(void) {
  servos_release();
  phase = OFF;
}

static void restart(const char *cause) {
  release();
  reset_cause = cause;
  say(0, "RESET", cause);
}

static Refusal parse(char *words, Command *command) {
  const char *word = strsep(&words, " ");
  Verb verb = HELLO;
  while (verb < VERBS && strcmp(word, VERB_WORDS[verb]) != 0) verb++;
  if (verb == VERBS) return "VERB";

  uint8_t count = 0;
  for (; (word = strsep(&words, " ")); count++) {
    const char *digits = word + (*word == '-');
    size_t length = strspn(digits, "0123456789");
    bool left_alone = verb == MOVE && count > 0 && strcmp(word, "?") == 0;
    if (!left_alone && (length < 1 || length > MAX_DIGITS || digits[length])) return "ARGS";
    if (count <= SERVOS) command->numbers[count] = left_alone ? LEAVE_ALONE : atol(word);
  }
  command->verb = verb;
  command->count = count;
  bool fits = verb == MOVE ? count >= 2 : count == (verb == ENERGISE ? 2 : 0);
  return fits ? NULL : "ARGS";
}

static Refusal energise(int32_t servo, int32_t angle) {
  if (servo < 0 || servo >= SERVOS || labs(angle) > TRAVEL) return "RANGE";
  if (!servo_is_on(servo)) servo_set(servo, angle);
  if (phase == OFF) phase = HOLDING;
  return NULL;
}

static Refusal start_move(uint16_t sequence, int32_t speed, const int32_t *goal, uint8_t servos) {
  if (speed < 1 || servos > SERVOS) return "RANGE";
  for (uint8_t servo = 0; servo < servos; servo++) {
    if (goal[servo] != LEAVE_ALONE && labs(goal[servo]) > TRAVEL) return "RANGE";
  }
  if (phase == OFF) return "OFF";
  for (uint8_t servo = 0; servo < servos; servo++) {
    if (goal[servo] != LEAVE_ALONE && !servo_is_on(servo)) return "OFF";
  }

  move.sequence = sequence;
  move.servos = servos;
  move.speed = speed < SPEED_LIMIT ? speed : SPEED_LIMIT;
  move.furthest = move.covered = 0;
  for (uint8_t servo = 0; servo < servos; servo++) {
    move.from[servo] = servo_angle(servo);
    move.by[servo] = goal[servo] == LEAVE_ALONE ? 0 : goal[servo] - move.from[servo];
    if (abs(move.by[servo]) > move.furthest) move.furthest = abs(move.by[servo]);
  }
  phase = MOVING;
  return NULL;
}

static Refusal obey(uint16_t sequence, const Command *command) {
  const int32_t *numbers = command->numbers;
  if (command->verb == ENERGISE) return energise(numbers[0], numbers[1]);
  if (command->verb == MOVE) return start_move(sequence, numbers[0], numbers + 1, command->count - 1);
  if (command->verb == RELEASE) release();
  if (command->verb == STOP && phase != OFF) phase = HOLDING;
  return NULL;
}

static void answer(Frame frame) {
  silent_rounds = 0;
  Command command;
  Refusal refusal = parse(frame.words, &command);
  if (refusal) {
    say(frame.sequence, "ERROR", refusal);
  } else if (command.verb == HELLO) {
    release();
    reset_cause = NULL;
    last_sequence = frame.sequence;
    say_hello(frame.sequence);
  } else if (reset_cause) {
    say(frame.sequence, "RESET", reset_cause);
  } else if (frame.sequence != last_sequence && (refusal = obey(frame.sequence, &command))) {
    say(frame.sequence, "ERROR", refusal);
  } else {
    last_sequence = frame.sequence;
    say_state(frame.sequence);
  }
}

// Arrival is reported a round after the last step, when every servo has had its final pulse.
static void step_move(void) {
  if (move.covered / ROUNDS_PER_SECOND >= move.furthest) {
    phase = ARRIVED;
    say_state(move.sequence);
    return;
  }
  move.covered += move.speed;
  int32_t done = move.covered / ROUNDS_PER_SECOND;
  if (done > move.furthest) done = move.furthest;
  for (uint8_t servo = 0; servo < move.servos; servo++) {
    if (move.by[servo]) servo_set(servo, move.from[servo] + move.by[servo] * done / move.furthest);
  }
}

// Interrupts stay off from the test to the sleep, so that none can slip between them.
static void sleep_if_idle(void) {
  cli();
  if (!round_ended && !uart_has_byte()) {
    sei();
    sleep_cpu();
  }
  sei();
}

int main(void) {
  servos_start();
  uart_start();
  sleep_enable();
  sei();
  restart("BOOT");

  for (;;) {
    Frame frame;
    if (uart_has_byte() && frame_take(uart_read(), &frame)) answer(frame);
    if (round_ended) {
      round_ended = false;
      if (phase != OFF && ++silent_rounds > ROUNDS_PER_SECOND) restart("WATCHDOG");
      if (phase == MOVING) step_move();
    }
    sleep_if_idle();
  }
}
