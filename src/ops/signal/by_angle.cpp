#include <cmath>

#include "ops/define.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/ms_front_ends.h"
}

namespace motesmith::ops {

extern const Op kByAngle{
    .name = "by_angle",
    .inputs = 1,
    .type =
        [](const Node& node) {
          const int channel = node.integer("speed_channel");
          node.require(channel >= 0 && channel < node.in(0).channels(), "the speed is one of the channels");
          node.require(std::isnormal(node.real("slowest")) && node.real("slowest") > 0,
                       "the slowest speed is positive");
          return signal_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_by_angle)(to.in(0), node.type.rows(), node.type.channels(),
                                      node.integer("speed_channel"), node.real("slowest"), to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.rows()} * (node.type.channels() + 4); },
};

Value by_angle(const Value& x, int speed_channel, float slowest) {
  return make({&kByAngle, {x}, {{"speed_channel", speed_channel}, {"slowest", slowest}}});
}

}  // namespace motesmith::ops
