#include "compile/emit/c_stream.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compile/memory/memory_plan.h"
#include "graph/lowering.h"

namespace motesmith {
namespace {

using namespace fmt::literals;

// A sample of more channels is copied by a kernel, and not by a statement for each.
constexpr int kMostUnrolledChannels = 16;

constexpr const char* kResetSource = R"(
void {name}_reset({name}_state_t *state) {{ {name}_fill(state, 0, (int32_t)sizeof *state); }}
)";

constexpr const char* kRingSource = R"(
/* `push_room` more samples neither wrap the ring nor make a result due, and they end at row `position`. So the
 * next sample's row is their difference. A result is due when that row plus `count` is the window's length. */
enum {{
  RING_ROWS = {NAME}_WINDOW_SAMPLES,
  ROW_VALUES = {NAME}_CHANNEL_COUNT,
  ROW_BYTES = {NAME}_CHANNEL_COUNT * sizeof({name}_input_t)
}};
{per_sample}
static const {name}_output_t *{name}_result_of_ring({name}_state_t *state, void *workspace, int32_t newer) {{
  {name}_input_t *window = {name}_input(workspace);
  const int32_t older = RING_ROWS - newer;
  {name}_copy(window, state->ring + newer * ROW_VALUES, older * ROW_BYTES);
  if (newer > 0) {name}_copy(window + older * ROW_VALUES, state->ring, newer * ROW_BYTES);
{rest}}}

int32_t {name}_push_block({name}_state_t *state, void *workspace, const {name}_input_t *samples, int32_t count,
    const {name}_output_t **result) {{
  int32_t row = state->position[0] - state->push_room[0];
  const int32_t wanted = RING_ROWS - state->count[0] - row;
  const int32_t taken = count < wanted ? count : wanted;
{each_in_block}  for (int32_t left = taken; left > 0;) {{
    const int32_t rows = left < RING_ROWS - row ? left : RING_ROWS - row;
    {name}_copy(state->ring + row * ROW_VALUES, samples, rows * ROW_BYTES);
    samples += rows * ROW_VALUES;
    left -= rows;
    row += rows;
    if (row == RING_ROWS) {{
      row = 0;
      state->count[0] += RING_ROWS;
    }}
  }}
  if (taken == wanted) state->count[0] -= {NAME}_STRIDE_SAMPLES;
  state->position[0] = RING_ROWS - 1 - (state->count[0] > 0 ? state->count[0] : 0);
  state->push_room[0] = state->position[0] - row;
  *result = taken == wanted ? {name}_result_of_ring(state, workspace, row) : NULL;
  return taken > 0 ? taken : 0;
}}

/* Out of line, so that the usual path of {name}_push saves few registers. */
#ifdef __GNUC__
__attribute__((noinline))
#endif
static const {name}_output_t *{name}_push_as_block({name}_state_t *state, void *workspace,
    const {name}_input_t *sample) {{
  const {name}_output_t *result;
  {name}_push_block(state, workspace, sample, 1, &result);
  return result;
}}

const {name}_output_t *{name}_push({name}_state_t *state, void *workspace, const {name}_input_t *sample) {{
  const int32_t room = state->push_room[0] - 1;
  if (room < 0) return {name}_push_as_block(state, workspace, sample);
  state->push_room[0] = room;
  {name}_input_t *row = state->ring + (state->position[0] - 1 - room) * ROW_VALUES;
{store}{each_alone}  return NULL;
}}
)";

constexpr const char* kPerSampleSource = R"(
static void {name}_note_sample({name}_state_t *state, void *workspace, const {name}_input_t *sample) {{
  (void)workspace;
  (void)sample;
{steps}}}
)";

constexpr const char* kFrameSource = R"(
const {name}_output_t *{name}_push({name}_state_t *state, void *workspace, const {name}_input_t *sample) {{
{push}{rest}}}

/* Every frame gives a result. */
int32_t {name}_push_block({name}_state_t *state, void *workspace, const {name}_input_t *samples, int32_t count,
    const {name}_output_t **result) {{
  *result = count > 0 ? {name}_push(state, workspace, samples) : NULL;
  return count > 0;
}}
)";

constexpr const char* kFixSource = R"(
const {name}_output_t *{name}_fix({name}_state_t *state, void *workspace, const float *fix) {{
{steps}  return {result};
}}
)";

// What follows once the window is in the workspace.
std::string rest_of_push(const Executable& executable, RoutinePrinter& printer, const std::string& name) {
  if (!executable.has(kFollowEntry)) return fmt::format("  return {}_run(workspace);\n", name);
  const Routine& follow = executable.routine(kFollowEntry);
  const std::string steps = printer.statements(follow);
  return fmt::format("  {}_run(workspace);\n{}  return {};\n", name, steps,
                     printer.address(follow, follow.outputs.at(0)));
}

std::string row_statements(int channels, const std::string& name) {
  if (channels > kMostUnrolledChannels) return fmt::format("  {}_copy(row, sample, ROW_BYTES);\n", name);
  std::string text;
  for (int i = 0; i < channels; ++i) text += fmt::format("  row[{0}] = sample[{0}];\n", i);
  return text;
}

std::string ring_functions(const Executable& executable, const Ring& ring, RoutinePrinter& printer,
                           const std::string& name) {
  std::string per_sample, each_in_block, each_alone;
  if (!ring.per_sample.effects.empty()) {
    // These steps are a part of `push`, so the workspace has room for them.
    Routine steps = Lowering::lower(ring.per_sample, Memory::argument);
    plan_memory(steps);
    per_sample =
        fmt::format(fmt::runtime(kPerSampleSource), "name"_a = name, "steps"_a = printer.statements(steps));
    each_in_block = fmt::format(
        "  for (int32_t i = 0; i < taken; ++i) {}_note_sample(state, workspace, samples + i * ROW_VALUES);\n",
        name);
    each_alone = fmt::format("  {}_note_sample(state, workspace, sample);\n", name);
  }
  const int channels = executable.routine(kPushEntry).input_types.at(0).count();
  return fmt::format(fmt::runtime(kRingSource), "name"_a = name, "NAME"_a = upper_case(name),
                     "per_sample"_a = per_sample, "each_in_block"_a = each_in_block,
                     "each_alone"_a = each_alone, "store"_a = row_statements(channels, name),
                     "rest"_a = rest_of_push(executable, printer, name));
}

}  // namespace

std::string c_stream_functions(const Executable& executable, RoutinePrinter& printer,
                               const std::string& name) {
  std::string text = fmt::format(fmt::runtime(kResetSource), "name"_a = name);
  if (executable.ring) {
    text += ring_functions(executable, *executable.ring, printer, name);
  } else {
    const std::string push = printer.statements(executable.routine(kPushEntry));
    text += fmt::format(fmt::runtime(kFrameSource), "name"_a = name, "push"_a = push,
                        "rest"_a = rest_of_push(executable, printer, name));
  }
  if (!executable.has(kFixEntry)) return text;
  const Routine& fix = executable.routine(kFixEntry);
  const std::string update = printer.statements(fix);
  return text + fmt::format(fmt::runtime(kFixSource), "name"_a = name, "steps"_a = update,
                            "result"_a = printer.address(fix, fix.outputs.at(0)));
}

}  // namespace motesmith
