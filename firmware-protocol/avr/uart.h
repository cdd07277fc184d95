// The serial port, at 115200 baud, 8N1, buffered both ways.
#pragma once

#include <stdbool.h>

void uart_start(void);
bool uart_has_byte(void);
char uart_read(void);
// Waits while the buffer is full.
void uart_write(char byte);
