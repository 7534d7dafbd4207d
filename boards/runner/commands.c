/* MLPerf Tiny's runner commands, and ours. Each acts, and then reports from what the act left behind, so that
 * a lost reply can be given again without acting twice. */
#include <string.h>

#include "runner.h"

#define PLAN motesmith_plan

enum { OUTPUT_PIECE_BYTES = 128, IDLE_CYCLES = MOTESMITH_CLOCK_HZ / 100 };

static const char *start_problem, *refusal;
static uint8_t* buffer; /* what `db` fills */
static uint32_t expected_bytes, loaded_bytes, pushed_bytes;
static call_t last; /* with the most cycles of the command's calls */
static const uint8_t* output;
static uint32_t output_bytes;

static void say_line(const char* before, uint64_t number, const char* after) {
  say(before);
  say_number(number);
  say(after);
  say("\r\n");
}

/* Different each time, so that a program that relies on what it has not written gives itself away. */
static void fill_with_junk(uint8_t* area, uint32_t bytes) {
  static uint32_t junk;
  for (; bytes >= 4; area += 4, bytes -= 4) *(uint32_t*)area = junk = junk * 1664525u + 1013904223u;
  memset(area, junk >> 24, bytes);
}

static int lies_within(const uint8_t* first, uint32_t bytes, const uint8_t* low, const uint8_t* high) {
  return first >= low && first <= high && bytes <= (uint32_t)(high - first);
}

/* These return whether the model is still running well. */

static int call(uint32_t function, const void* first, const void* second, const void* third, int marked) {
  if (!last.stopped) last = call_model(function, first, second, third, marked);
  return !last.stopped;
}

static int take_output(uint32_t bytes) {
  const uint8_t* first = (const uint8_t*)last.result;
  if (first && (lies_within(first, bytes, PLAN.ram, PLAN.ram_end) ||
                lies_within(first, bytes, PLAN.flash, PLAN.flash_end))) {
    output = first;
    output_bytes = bytes;
  } else {
    last.stopped = "the model's output is not in memory";
  }
  return !last.stopped;
}

static int find_input(uint8_t** input) {
  if (!call(PLAN.input, PLAN.workspace, 0, 0, 0)) return 0;
  *input = (uint8_t*)last.result;
  if (!lies_within(*input, PLAN.window_bytes, PLAN.workspace, PLAN.workspace + PLAN.workspace_bytes) &&
      !lies_within(*input, PLAN.window_bytes, PLAN.ram, PLAN.stack)) {
    last.stopped = "model_input's buffer is not within the workspace";
  }
  return !last.stopped;
}

/* A window that is too large for the inbox was loaded straight into the workspace. */
static int place_window(int among_junk) {
  uint8_t* input;
  if (buffer != PLAN.inbox) return !last.stopped;
  if (among_junk) fill_with_junk(PLAN.workspace, PLAN.workspace_bytes);
  if (find_input(&input)) memcpy(input, buffer, PLAN.window_bytes);
  return !last.stopped;
}

static int run_model(int marked) {
  return call(PLAN.run, PLAN.workspace, 0, 0, marked) && take_output(PLAN.output_bytes);
}

static int feed(uint32_t function, const void* values) {
  output_bytes = 0;
  fill_with_junk(PLAN.workspace, PLAN.workspace_bytes);
  return call(function, PLAN.state, PLAN.workspace, values, 0) &&
         (!last.result || take_output(PLAN.result_bytes));
}

static int require(int holds, const char* otherwise) {
  if (!holds && !refusal) refusal = otherwise;
  return holds;
}

static int has_window(void) {
  return require(loaded_bytes == PLAN.window_bytes, "Load one whole window first");
}

static int take_number(uint64_t* number) {
  return require(parse_number(next_word(), number), "The command needs a number");
}

static void begin_loading(void) {
  uint64_t bytes;
  if (!take_number(&bytes)) return;
  const int fits = bytes <= (uint32_t)(PLAN.ram_end - PLAN.inbox);
  if (!require(bytes > 0 && (fits || bytes == PLAN.window_bytes), "The buffer cannot be that size")) return;
  buffer = PLAN.inbox;
  loaded_bytes = pushed_bytes = expected_bytes = 0;
  if (!fits) fill_with_junk(PLAN.workspace, PLAN.workspace_bytes);
  if (fits || find_input(&buffer)) expected_bytes = (uint32_t)bytes;
}

static void load_digits(const char* digits) {
  if (!require(*digits && strlen(digits) % 2 == 0, "Give two digits for each byte")) return;
  for (; *digits && loaded_bytes < expected_bytes; digits += 2) {
    const int high = hex_value(digits[0]), low = hex_value(digits[1]);
    if (!require(high >= 0 && low >= 0, "Not a hexadecimal digit")) return;
    buffer[loaded_bytes++] = (uint8_t)(high << 4 | low);
  }
}

static void print_buffer(void) {
  for (uint32_t i = 0; i < loaded_bytes; ++i) {
    say(i % 8 == 0 ? "m-buffer-" : "-");
    say_hex(buffer[i], 2);
    if (i % 8 == 7 || i + 1 == loaded_bytes) say("\r\n");
  }
}

static void db(int acts) {
  const char* word = next_word();
  if (strcmp(word, "print") == 0) {
    print_buffer();
  } else if (strcmp(word, "load") == 0) {
    if (acts) begin_loading();
    if (!refusal) say_line("m-[Expecting ", expected_bytes, " bytes]");
  } else {
    if (acts) load_digits(word);
    if (!refusal && loaded_bytes == expected_bytes) say("m-load-done\r\n");
  }
}

static void name(int acts) { say("m-name-dut-[motesmith]\r\n"); }

static void profile(int acts) { say("m-profile-[Motesmith runner 1]\r\nm-model-[model]\r\n"); }

static void timestamp(int acts) {
  const uint64_t cycles = cycles_since_start(), hz = MOTESMITH_CLOCK_HZ;
  say_line("m-lap-us-", cycles / hz * 1000000 + cycles % hz * 1000000 / hz, "");
}

static float output_value(const uint8_t* bytes) {
  const output_form_t* form = PLAN.output_form;
  union {
    uint32_t bits;
    float real;
  } value = {0};
  memcpy(&value, bytes, form->value_bytes);
  if (form->is_float) return value.real;
  const int64_t sign = form->is_signed ? (int64_t)1 << (8 * form->value_bytes - 1) : 0;
  return (float)((value.bits ^ sign) - sign - form->zero_point) * form->scale;
}

static void results(int acts) {
  if (!require(!last.stopped, last.stopped)) return;
  say("m-results-[");
  for (uint32_t at = 0; at < output_bytes; at += PLAN.output_form->value_bytes) {
    if (at > 0) say(",");
    say_real(output_value(output + at));
  }
  say("]\r\n");
}

static void infer(int acts) {
  uint64_t count = 1, warm_ups = 10;
  const char *first = next_word(), *second = next_word();
  const int is_valid =
      (!*first || parse_number(first, &count)) && (!*second || parse_number(second, &warm_ups));
  if (!require(is_valid && count > 0, "Give a count above 0, and then the warm-ups") || !has_window()) return;
  if (acts) {
    say_line("m-warmup-start-", warm_ups, "");
    while (warm_ups-- > 0 && place_window(0) && run_model(0)) continue;
    say_line("m-warmup-done\r\nm-infer-start-", count, "");
    timestamp(1);
    while (count-- > 0 && place_window(0) && run_model(0)) continue;
    timestamp(1);
    say("m-infer-done\r\n");
  }
  results(acts);
}

static void hello(int acts) {
  say_line("m-hello-[", PLAN.id, "]");
  if (!start_problem) return;
  say("m-problem-[");
  say(start_problem);
  say("]\r\n");
}

static void limit(int acts) {
  uint64_t cycles;
  if (take_number(&cycles)) set_cycle_limit(cycles);
}

static void report_call(void) {
  if (refusal) return;
  const uint64_t fields[] = {last.cycles, last.place, last.result, pushed_bytes};
  say("m-call-[");
  for (unsigned i = 0; i < sizeof fields / sizeof *fields; ++i) {
    say_number(fields[i]);
    say(" ");
  }
  say(last.stopped ? last.stopped : "ran");
  say("]\r\n");
}

static void run(int acts) {
  if (acts && !last.stopped && has_window() && place_window(1)) run_model(0);
  report_call();
}

static void pulse(int acts) {
  uint64_t count;
  if (acts && take_number(&count) && has_window()) {
    while (count-- > 0 && place_window(0)) {
      idle(IDLE_CYCLES);
      run_model(1);
    }
    idle(IDLE_CYCLES);
  }
  report_call();
}

static void reset(int acts) {
  if (acts && require(PLAN.state_bytes > 0, "There is no stream")) {
    fill_with_junk(PLAN.state, PLAN.state_bytes);
    call(PLAN.reset, PLAN.state, 0, 0, 0);
  }
  report_call();
}

/* Offers the rest of the block that the next sample lies in. Blocks count from the buffer's start. */
static void push_block(uint32_t block) {
  const uint32_t pushed = pushed_bytes / PLAN.sample_bytes, left = loaded_bytes / PLAN.sample_bytes - pushed;
  const uint32_t offered = block - pushed % block < left ? block - pushed % block : left;
  struct {
    const uint8_t* samples;
    uint32_t count;
  } argument = {buffer + pushed_bytes, offered};
  if (!feed(PLAN.push_block, &argument)) return;
  if (argument.count < 1 || argument.count > offered) {
    last.stopped = "model_push_block gave a wrong count";
  } else {
    pushed_bytes += argument.count * PLAN.sample_bytes;
  }
}

/* Pushes the buffer's samples until one gives a result. */
static void push(int acts) {
  static uint64_t total;
  uint64_t block = 1;
  const char* word = next_word();
  const int is_valid = (!*word || parse_number(word, &block)) && block > 0 && block <= UINT32_MAX;
  if (acts && require(is_valid && (block == 1 || PLAN.push_block), "The model takes no such block") &&
      require(PLAN.state_bytes > 0 && pushed_bytes + PLAN.sample_bytes <= loaded_bytes,
              "Load samples first")) {
    uint64_t slowest = 0;
    total = 0;
    do {
      if (block > 1) {
        push_block((uint32_t)block);
      } else {
        feed(PLAN.push, buffer + pushed_bytes);
        pushed_bytes += PLAN.sample_bytes;
      }
      total += last.cycles;
      if (last.cycles > slowest) slowest = last.cycles;
    } while (!last.stopped && !last.result && !is_long(total) &&
             pushed_bytes + PLAN.sample_bytes <= loaded_bytes);
    last.cycles = slowest;
  }
  report_call();
  if (!refusal) say_line("m-total-[", total, "]");
}

static void fix(int acts) {
  if (acts &&
      require(PLAN.state_bytes > 0 && PLAN.fix && loaded_bytes == PLAN.fix_bytes, "Load one fix first")) {
    feed(PLAN.fix, buffer);
  }
  report_call();
}

static void self_test(int acts) {
  if (acts && require(PLAN.self_test != 0, "The self-test is not linked")) {
    fill_with_junk(PLAN.workspace, PLAN.workspace_bytes);
    call(PLAN.self_test, PLAN.workspace, 0, 0, 0);
  }
  report_call();
}

static void print_output(int acts) {
  uint64_t first;
  if (!take_number(&first)) return;
  say("m-output-[");
  for (uint64_t at = first; at < output_bytes && at < first + OUTPUT_PIECE_BYTES; ++at)
    say_hex(output[at], 2);
  say("]\r\n");
}

static void stack(int acts) { say_line("m-stack-[", deepest_stack_bytes(), "]"); }

static const struct {
  const char* word;
  void (*serve)(int acts);
} commands[] = {{"name", name},   {"profile", profile}, {"timestamp", timestamp}, {"db", db},
                {"infer", infer}, {"results", results}, {"hello", hello},         {"limit", limit},
                {"run", run},     {"pulse", pulse},     {"reset", reset},         {"push", push},
                {"fix", fix},     {"test", self_test},  {"output", print_output}, {"stack", stack}};

static void serve(int acts) {
  const char* word = next_word();
  const char* detail = "";
  unsigned i = 0;
  while (i < sizeof commands / sizeof *commands && strcmp(word, commands[i].word) != 0) ++i;
  if (acts) refusal = 0;
  if (i == sizeof commands / sizeof *commands) {
    refusal = "Unknown command: ";
    detail = word;
  } else if (!refusal) {
    commands[i].serve(acts);
  }
  if (!refusal) return;
  say("e-[");
  say(refusal);
  say(detail);
  say("]\r\n");
}

void motesmith_main(void) {
  start_problem = motesmith_board_start();
  const char* counter_problem = start_calls();
  if (!start_problem) start_problem = counter_problem;
  if (start_problem) {
    say("e-[");
    say(start_problem);
    say("]\r\n");
  }
  say("m-init-done\r\n");
  for (;;) {
    end_reply();
    serve(await_command() == NEW_COMMAND);
  }
}
