#include "ops/estimation/kalman.h"

#include <cmath>

#include "ops/define.h"

namespace motesmith::ops {
namespace {

int states_of(const Node& node) {
  const auto states = static_cast<int>(std::sqrt(std::max(node.in(0).count() - MS_BELIEF_MEANS, 0)));
  node.require(states > 0 && node.in(0) == belief_type(states), "needs a filter's belief");
  return states;
}

// The Jacobian is the last input, and the values of its equations are the one before.
int noises_of(const Node& node) {
  const TensorType &jacobian = float_input(node, node.inputs.size() - 1),
                   &values = node.in(node.inputs.size() - 2);
  node.require(values == floats({jacobian.rows()}) && jacobian.channels() >= states_of(node),
               "needs a row of the Jacobian for each equation");
  return jacobian.channels() - states_of(node);
}

int64_t rotation_work(const Node& node) {
  const int64_t rows = states_of(node) + node.in(2).count();
  return 2 * rows * rows * (rows + noises_of(node));
}

}  // namespace

extern const Op kKalmanPredict{
    .name = "kalman_predict",
    .inputs = 3,
    .type =
        [](const Node& node) {
          node.require(node.in(2) == floats({states_of(node), states_of(node) + noises_of(node)}),
                       "needs an equation for each state");
          return node.in(0);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_kalman_predict)(to.in(0), states_of(node), to.in(1), to.in(2), noises_of(node),
                                            to.scratch(node.in(2)), to.out()));
        },
    .work = [](const Node& node) { return int64_t{2} * states_of(node) * node.in(2).count(); },
};

extern const Op kKalmanUpdate{
    .name = "kalman_update",
    .inputs = 5,
    .type =
        [](const Node& node) {
          node.require(noises_of(node) >= 0 && node.in(2) == node.in(3),
                       "needs an equation for each value of a fix");
          return two_alike(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const int states = states_of(node), values = node.in(2).count(), noises = noises_of(node),
                    rows = states + values;
          to.call(KERNEL(ms_kalman_update)(to.in(0), to.in(1), states, to.in(2), to.in(3), to.in(4), values,
                                           noises, node.real("gate"), node.integer("patience"),
                                           to.scratch(floats({rows * (rows + noises) + values})), to.out()));
        },
    .work = rotation_work,
};

extern const Op kKalmanReport{
    .name = "kalman_report",
    .inputs = 1,
    .type = [](const Node& node) { return floats({states_of(node) * (states_of(node) + 1) + 1}); },
    .lower = [](const Node& node,
                Lowering& to) { to.call(KERNEL(ms_kalman_report)(to.in(0), states_of(node), to.out())); },
};

TensorType belief_type(int states) { return floats({MS_BELIEF_MEANS + states * (states + 1)}); }

Value kalman_predict(const Value& belief, const Value& means, const Value& jacobian) {
  return make({&kKalmanPredict, {belief, means, jacobian}});
}

Value kalman_update(const Value& belief, const Value& first, const Value& fix, const Value& expected,
                    const Value& jacobian, OutlierGate gate) {
  return make({&kKalmanUpdate,
               {belief, first, fix, expected, jacobian},
               {{"gate", gate.deviations}, {"patience", gate.patience}}});
}

Value kalman_report(const Value& belief) { return make({&kKalmanReport, {belief}}); }

}  // namespace motesmith::ops
