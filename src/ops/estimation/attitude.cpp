#include "ops/estimation/attitude.h"

#include "ops/features/statistic.h"

extern "C" {
#include "runtime/filters/ms_attitude.h"
}

namespace motesmith::ops {
namespace {

// The inputs are the readings and the usual direction of up.
int imu_sensors(const Node& node) {
  const int sensors = channel_groups(node, "axes", 3, signal_input(node).channels());
  node.require(sensors >= 2, "needs an accelerometer and a gyroscope");
  node.require(node.in(1) == floats({3}), "needs the usual direction of up");
  return sensors;
}

}  // namespace

extern const Op kAttitude{
    .name = "attitude",
    .inputs = 2,
    .type =
        [](const Node& node) {
          imu_sensors(node);
          node.require(node.integer("stride") > 0 && node.integer("stride") <= node.in(0).rows(),
                       "the stride lies within the window");
          return floats({MS_ATTITUDE_VALUES});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place axes = integer_table(to, node, "axes");
          to.call(KERNEL(ms_attitude)(to.in(0), node.in(0).rows(), node.in(0).channels(), axes,
                                      node.real("step"), to.in(1), node.integer("stride"), to.out()));
        },
    .work = [](const Node& node) { return int64_t{24} * (node.in(0).rows() + 2 * node.integer("stride")); },
};

extern const Op kLevel{
    .name = "level",
    .inputs = 3,
    .type =
        [](const Node& node) {
          imu_sensors(node);
          node.require(node.in(2) == floats({MS_ATTITUDE_VALUES}), "needs an attitude");
          return signal_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place axes = integer_table(to, node, "axes");
          to.call(KERNEL(ms_level)(to.in(0), node.type.rows(), node.type.channels(), axes, imu_sensors(node),
                                   node.real("step"), to.in(1), to.in(2), to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.rows()} * (44 + 5 * node.type.channels()); },
};

Value attitude(const Value& x, const ImuMount& mount, int stride) {
  return make({&kAttitude,
               {x, constant(Tensor::of(mount.usual_up), "usual_up")},
               {{"axes", mount.axes}, {"step", mount.step}, {"stride", stride}}});
}

Value level(const Value& x, const ImuMount& mount, const Value& attitude) {
  return make({&kLevel,
               {x, constant(Tensor::of(mount.usual_up), "usual_up"), attitude},
               {{"axes", mount.axes}, {"step", mount.step}}});
}

}  // namespace motesmith::ops
