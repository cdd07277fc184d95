# Limber's reference firmware for an Arduino Uno or Nano. See docs/arms/arduino.md.

# The name that the board gives in its handshake: letters, digits and dashes.
IDENTITY ?= limber-avr
# Each servo turns this far either way when its pulse is this much longer or shorter than 1500 µs.
TRAVEL_DEGREES ?= 90
TRAVEL_US ?= 1000
# Degrees a second. Arrival is timed, so the servos must be able to keep up with this under load.
TOP_SPEED ?= 180

PORT ?= /dev/ttyACM0
# A Nano with the old bootloader needs 57600.
FLASH_BAUD ?= 115200
OUT ?= build

CFLAGS = -mmcu=atmega328p -DF_CPU=16000000UL -std=c11 -Os -flto -Wall -Wextra -Werror \
  -DIDENTITY='"$(IDENTITY)"' -DTRAVEL_DEGREES=$(TRAVEL_DEGREES) -DTRAVEL_US=$(TRAVEL_US) -DTOP_SPEED=$(TOP_SPEED)

# Always rebuilt, so that a changed setting is never missed.
.PHONY: firmware flash

firmware:
	mkdir -p "$(OUT)"
	avr-gcc $(CFLAGS) -o "$(OUT)/limber.elf" main.c frames.c servos.c uart.c
	avr-objcopy -O ihex -R .eeprom "$(OUT)/limber.elf" "$(OUT)/limber.hex"

flash: firmware
	avrdude -p atmega328p -c arduino -P "$(PORT)" -b $(FLASH_BAUD) -D -U "flash:w:$(OUT)/limber.hex:i"
