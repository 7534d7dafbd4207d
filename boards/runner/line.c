/* The serial line. A command is plain, as in MLPerf Tiny, or checked: "!", a CRC-32 of the rest, a serial
 * number and then the plain command. The reply to a checked command ends with that number and its own CRC. */
#include <string.h>

#include "runner.h"

enum { LONGEST_COMMAND = 280, CRC_DIGITS = 8, SERIAL_DIGITS = 4 };

static char command[LONGEST_COMMAND + 1], *unread;
static uint32_t reply_crc, last_serial;
/* Once the host checks its commands, a plain one can only be the remains of a damaged one. */
static int is_checked;

static uint32_t add_to_crc(uint32_t crc, const char* text) {
  for (crc = ~crc; *text; ++text) {
    crc ^= (uint8_t)*text;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
  }
  return ~crc;
}

void say(const char* text) {
  reply_crc = add_to_crc(reply_crc, text);
  while (*text) motesmith_board_send((uint8_t)*text++);
}

static void say_digits(uint64_t number, unsigned base, int fewest) {
  char text[21] = {0}, *first = text + sizeof text - 1;
  for (; number > 0 || fewest > 0; number /= base, --fewest) *--first = "0123456789abcdef"[number % base];
  say(first);
}

void say_number(uint64_t number) { say_digits(number, 10, 1); }
void say_hex(uint32_t number, int digits) { say_digits(number, 16, digits); }

void say_real(float number) {
  if (number < 0) say("-");
  const float size = number < 0 ? -number : number;
  if (!(size < 1e19f)) {
    say(size == size ? "inf" : "nan");
    return;
  }
  const uint64_t whole = (uint64_t)size;
  const uint32_t millionths = (uint32_t)((size - (float)whole) * 1e6f + 0.5f);
  say_number(whole + millionths / 1000000);
  say(".");
  say_digits(millionths % 1000000, 10, 6);
}

void end_reply(void) {
  if (is_checked) {
    say("m-check-");
    say_hex(last_serial, SERIAL_DIGITS);
    say_hex(reply_crc, CRC_DIGITS);
    say("\r\n");
  }
  say("m-ready\r\n");
}

int hex_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  return (digit | 32) >= 'a' && (digit | 32) <= 'f' ? (digit | 32) - 'a' + 10 : -1;
}

int parse_number(const char* word, uint64_t* number) {
  if (!*word || strlen(word) > 19) return 0;
  for (*number = 0; *word >= '0' && *word <= '9'; ++word) *number = *number * 10 + (*word - '0');
  return !*word;
}

const char* next_word(void) {
  while (*unread == ' ') ++unread;
  const char* word = unread;
  while (*unread && *unread != ' ') ++unread;
  if (*unread) *unread++ = 0;
  return word;
}

static int take_hex(int digits, uint32_t* number) {
  for (*number = 0; digits > 0 && hex_value(*unread) >= 0; --digits)
    *number = *number << 4 | hex_value(*unread++);
  return digits == 0;
}

/* False if it was too long. It does little for each byte, since a UART holds only one. */
static int read_command(void) {
  int length = 0;
  for (int byte; (byte = motesmith_board_receive()) != '%';) {
    if (byte == '!') length = 0;
    if (byte >= ' ' && length <= LONGEST_COMMAND) command[length++] = (char)byte;
  }
  command[length <= LONGEST_COMMAND ? length : 0] = 0;
  unread = command;
  return length <= LONGEST_COMMAND;
}

arrival_t await_command(void) {
  for (;; say("e-[Damaged command]\r\nm-ready\r\n")) {
    if (!read_command()) continue;
    reply_crc = 0;
    if (*unread != '!') {
      if (is_checked) continue;
      return NEW_COMMAND;
    }
    ++unread;
    uint32_t crc, serial;
    if (!take_hex(CRC_DIGITS, &crc) || crc != add_to_crc(0, unread) || !take_hex(SERIAL_DIGITS, &serial))
      continue;
    if (is_checked && serial == last_serial) return REPEATED_COMMAND;
    /* The host starts from 0 after a reset. Any other start means that a reset has lost what it sent before.
     */
    if (!is_checked && serial != 0) *unread = 0;
    is_checked = 1;
    last_serial = serial;
    return NEW_COMMAND;
  }
}
