#include "ops/estimation/calibration.h"

#include "ops/define.h"

extern "C" {
#include "runtime/calibration/ms_calibration.h"
}

namespace motesmith::ops {
namespace {

// The inputs start with the calibration, the countdown and the residual.
void check_calibration(const Node& node) {
  const int channels = node.integer("channels");
  node.require(channels > 0 && float_input(node, 2).count() % channels == 0, "needs whole rows of channels");
  node.require(node.in(0) == floats({MS_CALIBRATION_TOTALS + 2 * channels}) && node.in(1) == floats({1}),
               "needs a calibration for those channels, and a countdown");
}

int residual_rows(const Node& node) { return node.in(2).count() / node.integer("channels"); }

// Each pass over the residual has a division for each channel, which takes as long as some multiplications.
int64_t calibration_work(const Node& node) {
  return 2 * int64_t{node.in(2).count()} + 6 * int64_t{node.integer("channels")};
}

}  // namespace

extern const Op kLearnNormal{
    .name = "learn_normal",
    .inputs = 3,
    .type =
        [](const Node& node) {
          check_calibration(node);
          node.require(
              node.inputs[0]->op->role == Role::variable && node.inputs[1]->op->role == Role::variable,
              "needs two state variables");
          return node.in(0);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_learn_normal)(to.in(0), to.in(1), to.in(2), residual_rows(node),
                                          node.integer("channels"), node.real("level"), node.real("overlap"),
                                          to.scratch(node.type)));
          to.alias(to.in(0));
        },
    .work = calibration_work,
    .role = Role::assigns,
};

extern const Op kCalibratedScore{
    .name = "calibrated_score",
    .inputs = 4,
    .type =
        [](const Node& node) {
          check_calibration(node);
          node.require(node.in(3) == floats({1}), "needs one score");
          return node.in(3);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_calibrated_score)(
              to.in(0), to.in(1), to.in(2), residual_rows(node), node.integer("channels"), node.real("level"),
              node.real("overlap"), node.real("deviations"), to.in(3), to.out()));
        },
    .work = calibration_work,
};

Value calibrated_score(const Value& trained, const Value& residual, const CalibrationSettings& settings) {
  const Value before =
                  variable(kCalibrationVariable, floats({MS_CALIBRATION_TOTALS + 2 * settings.channels})),
              countdown = variable(kCalibratingVariable, floats({1}));
  Attributes attributes{
      {"channels", settings.channels}, {"level", settings.level}, {"overlap", settings.overlap}};
  const Value learned = make({&kLearnNormal, {before, countdown, residual}, attributes});
  attributes["deviations"] = settings.deviations;
  return named(make({&kCalibratedScore, {learned, countdown, residual, trained}, attributes}), "calibration");
}

}  // namespace motesmith::ops
