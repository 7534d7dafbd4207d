/* The runner's firmware. It is linked apart from the model, so that the model's code and sizes are just those
 * that the emulator sees, and it learns where the model is from a table that the host puts after it. */
#ifndef MOTESMITH_RUNNER_H
#define MOTESMITH_RUNNER_H

#include "support.h"

/* As attachment.c fills it in. */
typedef struct {
  uint32_t value_bytes, is_float, is_signed;
  int32_t zero_point;
  float scale;
} output_form_t;

/* Written as target/runner/firmware.h's RunnerPlan. RAM holds, upward: the model's statics, its stack, the
 * workspace, the state, the inbox and this firmware. Gaps lie around the workspace and the state. */
extern const struct plan {
  uint32_t input, run, reset, push, self_test, fix, push_block;
  uint32_t workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes, result_bytes, fix_bytes;
  uint32_t start;
  const output_form_t* output_form;
  uint8_t *flash, *flash_end, *ram, *stack, *stack_top, *workspace, *state, *inbox, *ram_end;
  uint32_t id;
} motesmith_plan;

/* calls.c: timed and guarded calls of the model. */

typedef struct {
  const char* stopped; /* why the call did not end well, or 0 */
  uint32_t place;      /* where it was stopped */
  uint32_t result;
  uint64_t cycles;
} call_t;

/* Returns 0, or why cycles cannot be counted. */
const char* start_calls(void);
void set_cycle_limit(uint64_t cycles);
/* The marker pin is high during a `marked` call. */
call_t call_model(uint32_t function, const void* first, const void* second, const void* third, int marked);
/* Whether calls that took this long together should be reported before any more are made. */
int is_long(uint64_t cycles);
uint32_t deepest_stack_bytes(void);
uint64_t cycles_since_start(void);
void idle(uint32_t cycles);

/* line.c: commands in, replies out. */

typedef enum { NEW_COMMAND, REPEATED_COMMAND } arrival_t;

/* Waits for a sound command. One that is repeated because its reply was lost must not be carried out again.
 */
arrival_t await_command(void);
/* The command's next word, which is empty at its end. */
const char* next_word(void);
int parse_number(const char* word, uint64_t* number);
/* The value of a hexadecimal digit, or -1. */
int hex_value(char digit);
void say(const char* text);
void say_number(uint64_t number);
void say_hex(uint32_t number, int digits);
void say_real(float number);
void end_reply(void);

#endif
