/* Calls the model on a stack of its own, counts its cycles, and gets control back if it faults or overruns.
 * SysTick counts the core's clock, as DWT's counter does. Unlike that, it is on a Cortex-M0+ too, and its
 * interrupt both carries the count beyond 32 bits and ends a call that has run too long. */
#include <string.h>

#include "registers.h"
#include "runner.h"

#define SYST_CSR 0xE000E010u
#define SYST_RVR 0xE000E014u
#define SYST_CVR 0xE000E018u
#define ICSR 0xE000ED04u
#define VTOR 0xE000ED08u
#define CFSR 0xE000ED28u
#define FPCCR 0xE000EF34u

enum { COUNT_CORE_CLOCK_AND_INTERRUPT = 7, TICK_PENDING = 1 << 26, CLEAR_PENDING_TICK = 1 << 25 };
enum { BUS_ERRORS = 7 << 8, UNDEFINED_INSTRUCTION = 1 << 16, UNALIGNED = 1 << 24 };
enum { SYSTICK_EXCEPTION = 15, LONGEST_PERIOD = 1 << 24, PAINT = 0xC5 };

#define PLAN motesmith_plan

static uint64_t earlier_cycles, cycle_limit;
static uint32_t period, call_period, call_wraps, overhead_cycles;
static volatile uint32_t wraps, in_model, stopped_place;
static const char* volatile stopped;
static void* way_out[5];

static uint64_t count(void) {
  uint32_t whole, left;
  do {
    whole = wraps;
    left = get(SYST_CVR);
  } while ((get(ICSR) & TICK_PENDING) || whole != wraps);
  return (uint64_t)whole * period + (left ? period - left : 0);
}

/* From zero, so that a short call is never interrupted. */
static void restart_count(uint32_t new_period) {
  earlier_cycles += count();
  put(SYST_CSR, 0);
  put(ICSR, CLEAR_PENDING_TICK);
  period = new_period;
  wraps = 0;
  put(SYST_RVR, new_period - 1);
  put(SYST_CVR, 0);
  put(SYST_CSR, COUNT_CORE_CLOCK_AND_INTERRUPT);
}

uint64_t cycles_since_start(void) { return earlier_cycles + count(); }

void idle(uint32_t cycles) {
  restart_count(cycles < LONGEST_PERIOD ? cycles : LONGEST_PERIOD);
  while (wraps == 0) motesmith_board_receive();
  restart_count(LONGEST_PERIOD);
}

void set_cycle_limit(uint64_t cycles) {
  const uint32_t margin = 4096; /* for the way into the call and out of it */
  cycle_limit = cycles;
  call_period = cycles < LONGEST_PERIOD - margin ? (uint32_t)cycles + margin : LONGEST_PERIOD;
  call_wraps = cycles / call_period < UINT32_MAX ? (uint32_t)(cycles / call_period) : UINT32_MAX;
}

int is_long(uint64_t cycles) { return cycles >= call_period; }

static const char* fault_kind(void) {
#if __ARM_ARCH_ISA_THUMB > 1
  const uint32_t status = get(CFSR);
  put(CFSR, status);
  if (status & UNDEFINED_INSTRUCTION) return "undefined instruction";
  if (status & UNALIGNED) return "unaligned access";
  if (status & BUS_ERRORS) return "bus error";
#endif
  return "processor exception";
}

static void abandon_call(void) { __builtin_longjmp(way_out, 1); }

/* Where to go on, or 0 for where the core was. */
__attribute__((used)) uint32_t motesmith_judge_exception(uint32_t number, const uint32_t* model_frame) {
  if (number == SYSTICK_EXCEPTION && (++wraps <= call_wraps || !in_model)) return 0;
  while (!in_model) continue; /* the fault is this firmware's, and the host will reset it */
  in_model = 0;
  stopped = number == SYSTICK_EXCEPTION ? "out of cycles" : fault_kind();
  if ((const uint8_t*)model_frame < PLAN.stack) {
    stopped = "stack overflow";
  } else if ((const uint8_t*)(model_frame + 8) <= PLAN.stack_top) {
    stopped_place = model_frame[6];
  }
  return (uint32_t)abandon_call & ~1u;
}

/* To leave a call, it returns through a made-up frame on the main stack. */
__attribute__((naked)) static void on_exception(void) {
  __asm(
      ".syntax unified\n"
      "push {r0, lr}\n"
      "mrs r0, ipsr\n"
      "mrs r1, psp\n"
      "bl motesmith_judge_exception\n"
      "pop {r1, r2}\n"
      "cmp r0, #0\n"
      "beq 1f\n"
      "sub sp, #32\n"
      "str r0, [sp, #24]\n"
      "movs r0, #1\n"
      "lsls r0, #24\n" /* the Thumb bit of xPSR */
      "str r0, [sp, #28]\n"
      "movs r0, #4\n" /* the bit of EXC_RETURN that chooses the stack */
      "bics r2, r0\n"
      "1: bx r2");
}

/* `call` holds three arguments, the function and the top of its stack. */
__attribute__((naked, noinline)) static uint32_t call_on_own_stack(const uint32_t* call) {
  __asm(
      ".syntax unified\n"
      "push {r4, lr}\n"
      "ldr r1, [r0, #16]\n"
      "msr psp, r1\n"
      "movs r1, #2\n"
      "msr control, r1\n"
      "isb\n"
      "ldm r0, {r0-r3}\n"
      "blx r3\n"
      "dsb\n" /* a buffered store may yet fault */
      "movs r1, #0\n"
      "msr control, r1\n"
      "isb\n"
      "pop {r4, pc}");
}

static int is_painted(const uint8_t* first, const uint8_t* end) {
  while (first < end && *first == PAINT) ++first;
  return first == end;
}

static const char* trespass(void) {
  if (!is_painted(PLAN.stack, PLAN.stack + 8)) return "stack overflow";
  if (!is_painted(PLAN.stack_top, PLAN.workspace)) return "write before the workspace";
  if (!is_painted(PLAN.workspace + PLAN.workspace_bytes, PLAN.state)) return "write past the workspace";
  if (!is_painted(PLAN.state + PLAN.state_bytes, PLAN.inbox)) return "write past the state";
  return 0;
}

__attribute__((weak)) void motesmith_board_mark(int high) { (void)high; }

/* Never inlined, so that its overhead is the same for every caller. */
__attribute__((noinline)) call_t call_model(uint32_t function, const void* first, const void* second,
                                            const void* third, int marked) {
  const uint32_t call[] = {(uint32_t)first, (uint32_t)second, (uint32_t)third, function,
                           (uint32_t)PLAN.stack_top};
  volatile uint32_t result = 0;
  stopped = 0;
  stopped_place = function & ~1u;
  if (__builtin_setjmp(way_out) == 0) {
    if (marked) motesmith_board_mark(1);
    restart_count(call_period);
    in_model = 1;
    result = call_on_own_stack(call);
    in_model = 0;
  }
  __asm volatile("cpsie i" ::: "memory");
  const uint64_t counted = count();
  if (marked) motesmith_board_mark(0);
  restart_count(LONGEST_PERIOD);

  call_t ended = {stopped, stopped_place, result, counted > overhead_cycles ? counted - overhead_cycles : 1};
  if (!ended.stopped) ended.stopped = trespass();
  if (!ended.stopped && ended.cycles > cycle_limit) ended.stopped = "out of cycles";
  return ended;
}

uint32_t deepest_stack_bytes(void) {
  const uint32_t* word = (const uint32_t*)PLAN.stack;
  while ((const uint8_t*)word < PLAN.stack_top && *word == PAINT * 0x01010101u) ++word;
  return PLAN.stack_top - (const uint8_t*)word;
}

static void do_nothing(void) {}

const char* start_calls(void) {
  static void (*const vectors[16])(void) __attribute__((aligned(512))) = {[2 ... 15] = on_exception};
  put(VTOR, (uint32_t)vectors);
#ifdef __ARM_FP
  put(FPCCR, 0); /* no handler uses floats, so an interrupt need not put them on the model's stack */
  __asm volatile("vmsr fpscr, %0" ::"r"(0)); /* which also means that nothing else sets its defaults */
#endif
  __asm volatile("dsb\n isb" ::: "memory");
  set_cycle_limit(UINT64_MAX);

  memset(PLAN.stack, PAINT, PLAN.inbox - PLAN.stack);
  call_model(PLAN.start, 0, 0, 0, 0);
  memset(PLAN.stack, PAINT, PLAN.stack_top - PLAN.stack); /* the start-up code's stack is not the model's */
  call_model((uint32_t)do_nothing, 0, 0, 0, 0);           /* fills the caches */
  overhead_cycles = call_model((uint32_t)do_nothing, 0, 0, 0, 0).cycles;
  return overhead_cycles > 1 ? 0 : "SysTick does not count";
}
