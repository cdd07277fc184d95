// Pulses for eight hobby servos on pins D2 to D9. Angles are hundredths of a degree from the centre.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SERVOS 8
#define TRAVEL (TRAVEL_DEGREES * 100L)
// A round gives each servo one pulse. At 50 a second, the longest pulse would run into the next servo's.
#define ROUNDS_PER_SECOND 48

// Set as each round's last pulse begins; whoever acts on it clears it.
extern volatile bool round_ended;

// Holds every pin low: no servo gets a pulse until it is set.
void servos_start(void);
void servo_set(uint8_t servo, int16_t angle);
bool servo_is_on(uint8_t servo);
int16_t servo_angle(uint8_t servo);
// A pulse under way runs to its end, since a shortened one would twitch its servo.
void servos_release(void);
