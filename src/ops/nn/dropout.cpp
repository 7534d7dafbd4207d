#include "base/random.h"
#include "ops/define.h"
#include "simd/vectors.h"

namespace motesmith::ops {

extern const Op kDropout{
    .name = "dropout",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(node.real("rate") >= 0 && node.real("rate") < 1, "the rate must be from 0 to below 1");
          return float_input(node);
        },
    .lower = [](const Node&, Lowering& to) { to.alias(to.in(0)); },
    .forward =
        [](const Node& node) {
          return Forward{[count = node.type.count(), rate = node.real("rate"),
                          salt = node.integer("salt")](const Batch& batch) {
            const auto seed = static_cast<uint32_t>(derive_seed(batch.noise, salt));
            simd::dropout(batch.in[0], batch.examples * count, batch.noise != 0 ? rate : 0, seed, batch.out);
          }};
        },
    .gradient = [](const Value& y, const Value& dy) { return Values{with_inputs(y, {dy})}; },
    .to_int8 = [](const Int8Request& request) { return request.inputs[0]; },
};

Value dropout(const Value& x, float rate, int salt) {
  return rate == 0 ? x : make({&kDropout, {x}, {{"rate", rate}, {"salt", salt}}});
}

}  // namespace motesmith::ops
