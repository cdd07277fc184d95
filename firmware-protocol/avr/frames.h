// The frames of ../line/PROTOCOL.md: markers, sequence numbers and checksums.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint16_t sequence;
  // Valid until the next byte is taken.
  char *words;
} Frame;

// Takes one byte from the host. True if it ends an intact frame, which is then in `frame`.
bool frame_take(char byte, Frame *frame);

void frame_begin(uint16_t sequence);
void frame_word(const char *word);
void frame_number(int32_t number);
void frame_end(void);
