/* What the runner's firmware needs of a board. None of these may rely on an interrupt handler or on SysTick.
 */
#ifndef MOTESMITH_SUPPORT_H
#define MOTESMITH_SUPPORT_H

#include <stdint.h>

/* The host writes this from the board file: MOTESMITH_CLOCK_HZ, MOTESMITH_BAUD and the flash's settings. */
#include "settings.h"

/* Starts the clock and the serial port. Returns 0, or a few words on why cycles would not be true. */
const char* motesmith_board_start(void);
void motesmith_board_send(uint8_t byte);
/* The next byte, or -1 if there is none. It is also how the board idles, so it may sleep until an interrupt.
 */
int motesmith_board_receive(void);

/* Optional: sets the pin that shows a power meter when an inference runs. */
void motesmith_board_mark(int high);

#endif
