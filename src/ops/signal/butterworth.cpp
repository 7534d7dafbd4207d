#include <cmath>
#include <numbers>

#include "ops/define.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/ms_front_ends.h"
}

namespace motesmith::ops {

// The sections are an input, so a stored program does not depend on the host's tangent.
extern const Op kBiquads{
    .name = "biquads",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(float_input(node, 1).channels() == MS_SECTION_VALUES, "a section has four values");
          node.require(node.integer("high_pass") == 0 || node.integer("high_pass") == 1,
                       "passes low or high");
          return signal_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_biquads)(to.in(0), node.type.rows(), node.type.channels(), to.in(1),
                                              node.in(1).rows(), node.integer("high_pass"), to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.count()} * node.in(1).rows() * 8; },
};

Value butterworth(const Value& x, Pass pass, double cutoff, int order) {
  if (!(cutoff > 0 && cutoff < 0.5) || order < 1 || order > 8)
    throw GraphError("butterworth: needs a cutoff between 0 and 0.5, and an order from 1 to 8");
  const double g = std::tan(std::numbers::pi * std::min(cutoff, 0.499));
  std::vector<float> sections;
  // The most damped sections come first, so that no section passes on a resonant peak.
  for (int pair = (order - 1) / 2; pair >= 0; --pair) {
    const double feedback = g + 2 * std::sin(std::numbers::pi * (2 * pair + 1) / (2 * order));
    // An odd order's real pole appears twice, and adding the band-pass output cancels one.
    const double band_share = 2 * pair + 1 == order ? 1 : 0;
    for (const double value : {g, feedback, 1 / (1 + feedback * g), band_share})
      sections.push_back(static_cast<float>(value));
  }
  return make({&kBiquads,
               {x, constant(Tensor::of(sections, {(order + 1) / 2, MS_SECTION_VALUES}), "filter_sections")},
               {{"high_pass", pass == Pass::high ? 1 : 0}}});
}

}  // namespace motesmith::ops
