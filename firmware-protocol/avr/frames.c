#include "frames.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <util/crc16.h>

#include "uart.h"

#define MAX_LINE 300
#define CHECKSUM_DIGITS 4
#define CRC_START 0xFFFF

// Room for a carriage return, and for one more byte that marks the line as too long.
static char line[MAX_LINE + 2];
static uint16_t length;
static uint16_t outgoing_crc;

static char checksum_digit(uint16_t crc, uint8_t place) {
  return "0123456789ABCDEF"[(crc >> (12 - 4 * place)) & 0xF];
}

static bool decode(uint16_t size, Frame *frame) {
  if (size && line[size - 1] == '\r') size--;
  char *start = memrchr(line, '>', size);
  if (size > MAX_LINE || !start || line + size - start <= CHECKSUM_DIGITS + 1) return false;
  char *star = line + size - CHECKSUM_DIGITS - 1;
  if (*star != '*') return false;

  uint16_t crc = CRC_START;
  for (char *at = start; at < star; at++) {
    if (*at < ' ' || *at > '~') return false;
    crc = _crc_xmodem_update(crc, *at);
  }
  for (uint8_t place = 0; place < CHECKSUM_DIGITS; place++) {
    if (star[1 + place] != checksum_digit(crc, place)) return false;
  }

  *star = '\0';
  char *space = start + 1;
  while (isdigit(*space)) space++;
  if (*space != ' ' || space - start > 5) return false;
  frame->sequence = atoi(start + 1);
  frame->words = space + 1;
  return frame->sequence != 0;
}

bool frame_take(char byte, Frame *frame) {
  if (byte != '\n') {
    if (length < sizeof line) line[length++] = byte;
    return false;
  }
  uint16_t size = length;
  length = 0;
  return decode(size, frame);
}

static void write_text(const char *text) {
  for (; *text; text++) {
    outgoing_crc = _crc_xmodem_update(outgoing_crc, *text);
    uart_write(*text);
  }
}

void frame_begin(uint16_t sequence) {
  char digits[6];
  outgoing_crc = CRC_START;
  write_text("<");
  write_text(utoa(sequence, digits, 10));
}

void frame_word(const char *word) {
  write_text(" ");
  write_text(word);
}

void frame_number(int32_t number) {
  char digits[12];
  frame_word(ltoa(number, digits, 10));
}

void frame_end(void) {
  uart_write('*');
  for (uint8_t place = 0; place < CHECKSUM_DIGITS; place++) uart_write(checksum_digit(outgoing_crc, place));
  uart_write('\n');
}
