#include "compile/emit/c_stream.h"

#include <fmt/format.h>

#include "compile/emit/export_templates.h"
#include "compile/memory/memory_plan.h"
#include "graph/lowering.h"

namespace motesmith {
namespace {

// A sample of more channels is copied by a kernel, and not by a statement for each.
constexpr int kMostUnrolledChannels = 16;

// Prints an entry's steps and the statement that returns its result, or nothing if there is no such entry.
std::string entry_body(const Executable& executable, const char* entry, RoutinePrinter& printer) {
  if (!executable.has(entry)) return "";
  const Routine& routine = executable.routine(entry);
  const std::string steps = printer.statements(routine);
  return fmt::format("{}  return {};\n", steps, printer.address(routine, routine.outputs.at(0)));
}

std::string per_sample_steps(const Ring& ring, RoutinePrinter& printer) {
  if (ring.per_sample.effects.empty()) return "";
  // These steps are a part of `push`, so the workspace has room for them.
  Routine steps = Lowering::lower(ring.per_sample, Memory::argument);
  plan_memory(steps);
  return printer.statements(steps);
}

std::string push_functions(const Executable& executable, RoutinePrinter& printer, const std::string& name) {
  const Routine& push = executable.routine(kPushEntry);
  if (!executable.ring) {
    return fill_template(
        "push_frame.c", name,
        {{"push", printer.statements(push)}, {"follow", entry_body(executable, kFollowEntry, printer)}});
  }
  const int channels = push.input_types.at(0).count();
  std::vector<std::string> unrolled(channels <= kMostUnrolledChannels ? channels : 0);
  for (size_t i = 0; i < unrolled.size(); ++i) unrolled[i] = std::to_string(i);
  return fill_template("push_ring.c", name,
                       {{"per_sample", per_sample_steps(*executable.ring, printer)},
                        {"follow", entry_body(executable, kFollowEntry, printer)},
                        {"unrolled_channels", unrolled}});
}

}  // namespace

std::string c_stream_functions(const Executable& executable, RoutinePrinter& printer,
                               const std::string& name) {
  return fill_template("stream.c", name,
                       {{"push", push_functions(executable, printer, name)},
                        {"fix", entry_body(executable, kFixEntry, printer)}});
}

}  // namespace motesmith
