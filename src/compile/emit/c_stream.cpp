#include "compile/emit/c_stream.h"

#include <fmt/format.h>

#include "compile/emit/c_adjustments.h"
#include "compile/emit/export_templates.h"

namespace motesmith {
namespace {

// A sample of more channels is copied by a kernel, and not by a statement for each.
constexpr int kMostUnrolledChannels = 16;

std::string result_address(const Routine& routine, RoutinePrinter& printer) {
  return printer.address(routine, routine.outputs.at(0));
}

std::string push_functions(const Executable& executable, RoutinePrinter& printer, const std::string& name) {
  TemplateValues values{{"follows", executable.has(kFollowEntry)},
                        {"result", result_address(*executable.stride_routines().back(), printer)}};
  if (!executable.cadence) return fill_template("push_frame.c", name, values);
  const ms_cadence_t& cadence = *executable.cadence;
  const Routine& push = executable.routine(kPushEntry);
  const int channels = push.input_types.at(0).count();
  std::vector<std::string> unrolled(channels <= kMostUnrolledChannels ? channels : 0);
  for (size_t i = 0; i < unrolled.size(); ++i) unrolled[i] = std::to_string(i);
  values.insert({{"rows", cadence.rows},
                 {"hop", cadence.hop},
                 {"first_hop", cadence.first_hop},
                 {"hops_in_stride", cadence.hops_in_stride},
                 {"hops_in_window", cadence.hops_in_window},
                 {"has_hop", executable.has(kHopEntry)},
                 {"has_stride", executable.has(kStrideEntry)},
                 {"runs", !executable.slides()},
                 {"per_sample", printer.statements(push)},
                 {"unrolled_channels", unrolled}});
  return fill_template("push_samples.c", name, values);
}

}  // namespace

std::string c_stream_functions(const Program& program, const Executable& executable, RoutinePrinter& printer,
                               const std::string& name) {
  std::string routines;
  for (const char* entry : {kPushEntry, kHopEntry, kStrideEntry, kResultEntry, kFollowEntry, kFixEntry}) {
    // Each sample's own steps are few, and push_samples.c has them inline.
    if (!executable.has(entry) || (entry == std::string_view(kPushEntry) && executable.cadence)) continue;
    routines += printer.function(executable.routine(entry)) + "\n";
  }
  return fill_template(
      "stream.c", name,
      {{"routines", routines},
       {"push", push_functions(executable, printer, name)},
       {"adjustments", adjustment_functions(program, executable, name)},
       {"has_accuracy", takes_accuracy(program)},
       {"fix_result",
        executable.has(kFixEntry) ? result_address(executable.routine(kFixEntry), printer) : ""}});
}

}  // namespace motesmith
