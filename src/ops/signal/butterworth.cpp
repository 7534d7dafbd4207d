#include <cmath>
#include <numbers>

#include "ops/define.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/fixed/ms_fixed_front_ends.h"
#include "runtime/signal/ms_front_ends.h"
}

namespace motesmith::ops {
namespace {

// ms_front_ends.h describes these values.
struct FilterSection {
  double tangent, feedback, gain, band_share;
};

std::vector<FilterSection> butterworth_sections(double cutoff, int order) {
  const double g = std::tan(std::numbers::pi * cutoff);
  std::vector<FilterSection> sections;
  // The most damped sections come first, so that no section passes on a resonant peak.
  for (int pair = (order - 1) / 2; pair >= 0; --pair) {
    const double feedback = g + 2 * std::sin(std::numbers::pi * (2 * pair + 1) / (2 * order));
    // An odd order's real pole appears twice, and adding the band-pass output cancels one.
    sections.push_back({g, feedback, 1 / (1 + feedback * g), 2 * pair + 1 == order ? 1.0 : 0.0});
  }
  return sections;
}

double checked_cutoff(double cutoff, int order) {
  if (!(cutoff > 0 && cutoff < 0.5) || order < 1 || order > 8)
    throw GraphError("butterworth: needs a cutoff between 0 and 0.5, and an order from 1 to 8");
  return std::min(cutoff, 0.499);
}

void check_switch(const Node& node, const char* attribute) {
  node.require(node.integer(attribute) == 0 || node.integer(attribute) == 1, "a switch is 0 or 1");
}

// The inputs are floats and the sections, or counts, the sections and the counts' scales.
TensorType biquads_fixed_type(const Node& node) {
  const bool has_counts = !node.inputs.empty() && node.in(0).element == Element::i16;
  node.require(node.inputs.size() == (has_counts ? 3U : 2U), "needs floats, or counts and their scales");
  const TensorType& x = has_counts ? node.in(0) : float_input(node);
  node.require(x.shape.size() == 2, "needs a signal of [time, channels]");
  node.require(node.in(1).element == Element::i32 && node.in(1).channels() == MS_FIXED_SECTION_VALUES,
               "a section has six integers");
  node.require(!has_counts || node.in(2) == floats({x.channels()}), "needs a scale for each channel");
  check_switch(node, "high_pass");
  check_switch(node, "mirrored");
  return floats(x.shape);
}

void lower_biquads_fixed(const Node& node, Lowering& to) {
  const ms_biquads_t filter{.length = node.type.rows(),
                            .channels = node.type.channels(),
                            .sections = node.in(1).rows(),
                            .is_high_pass = node.integer("high_pass"),
                            .is_mirrored = node.integer("mirrored")};
  const Place record = to.record("filter", "ms_biquads_t", filter,
                                 {"length", "channels", "sections", "is_high_pass", "is_mirrored"});
  const Place scratch = to.scratch({Element::i32, {filter.length}});
  if (node.in(0).element == Element::i16)
    return to.call(KERNEL(ms_biquads_fixed_counts)(record, to.in(0), to.in(2), to.in(1), scratch, to.out()));
  to.call_in_place(KERNEL(ms_biquads_fixed)(record, to.in(0), to.in(1), scratch, to.out()));
}

}  // namespace

// The sections are an input, so a stored program does not depend on the host's tangent.
extern const Op kBiquads{
    .name = "biquads",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(float_input(node, 1).channels() == MS_SECTION_VALUES, "a section has four values");
          check_switch(node, "high_pass");
          return signal_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_biquads)(to.in(0), node.type.rows(), node.type.channels(), to.in(1),
                                              node.in(1).rows(), node.integer("high_pass"), to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.count()} * node.in(1).rows() * 8; },
};

extern const Op kBiquadsFixed{
    .name = "biquads_fixed",
    .inputs = kAnyInputs,
    .type = biquads_fixed_type,
    .lower = lower_biquads_fixed,
    .work = [](const Node& node) { return int64_t{node.type.count()} * (3 * node.in(1).rows() + 1) / 2; },
    .traits = {.cost = CostClass::integer_on_float},
};

Value butterworth(const Value& x, Pass pass, double cutoff, int order) {
  std::vector<float> table;
  for (const FilterSection& section : butterworth_sections(checked_cutoff(cutoff, order), order)) {
    for (const double value : {section.tangent, section.feedback, section.gain, section.band_share})
      table.push_back(static_cast<float>(value));
  }
  return make({&kBiquads,
               {x, constant(Tensor::of(table, {(order + 1) / 2, MS_SECTION_VALUES}), "filter_sections")},
               {{"high_pass", pass == Pass::high ? 1 : 0}}});
}

Value butterworth_fixed(const Value& x, const std::vector<float>& count_scales, Pass pass, double cutoff,
                        int order) {
  // A section's states grow with the tangent, so a mirrored filter keeps that within 1.
  const double wanted = checked_cutoff(cutoff, order), lower = std::min(wanted, 0.5 - wanted);
  const auto fixed = [](double value, int bits) {
    return static_cast<int32_t>(std::lround(std::ldexp(value, bits)));
  };
  std::vector<int32_t> table;
  for (const auto& [tangent, feedback, gain, band_share] : butterworth_sections(lower, order)) {
    const int shift = std::clamp(-1 - std::ilogb(tangent), 0, 30);
    table.insert(table.end(), {fixed(tangent, 15 + shift), fixed(tangent * gain, 15 + shift), shift,
                               fixed(feedback, 14), fixed(gain, 15), fixed(band_share, 0)});
  }
  Node node{&kBiquadsFixed,
            {x, constant(Tensor::of(table, {(order + 1) / 2, MS_FIXED_SECTION_VALUES}), "filter_sections")},
            {{"high_pass", pass == Pass::high ? 1 : 0}, {"mirrored", lower < wanted ? 1 : 0}}};
  if (!count_scales.empty()) node.inputs.push_back(constant(Tensor::of(count_scales), "count_scales"));
  return make(std::move(node));
}

}  // namespace motesmith::ops
