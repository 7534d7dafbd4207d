#include <cmath>

#include "models/backbone.h"

namespace motesmith {
namespace {

// An optimiser moves every weight at about the same speed, and votes must grow large for a confident answer,
// so they are amplified.
constexpr float kVoteGain = 8;

std::vector<Setting> protonn_settings(Medium /*medium*/) {
  return {dropout_setting(), projection_setting(),
          counted("model.prototypes", {8, 16, 32, 48, 64, 96, 128}, 64, 1, 1024)};
}

// This is ProtoNN (Gupta and others, 2017). Prototypes in a projection vote by a Gaussian kernel of their
// distance. The kernel's width is the projection's scale, which starts where the points lie about 1 apart.
Value build_protonn(const Value& x, const Point& point, Layers& layers) {
  const int width = integer_at(point, "model.projection"), count = integer_at(point, "model.prototypes");
  const auto shrink = static_cast<float>(1 / std::sqrt(2.0 * width));
  const Value weights =
      ops::scaled(layers.draw_weights("projection_weights", {x->type.count(), width}), shrink);
  const Value z = ops::dense(ops::flatten(layers.dropout(x, real_at(point, "model.dropout"))), weights,
                             ops::zeros({width}));
  const Value prototypes = ops::scaled(layers.draw("prototypes", {width, count}, 1), 2 * shrink);
  const Value closeness = named(ops::closeness(named(z, "projection"), prototypes), "prototypes");
  const int outputs = layers.output_count();
  const Value votes = ops::scaled(layers.draw_weights("votes_weights", {count, outputs}),
                                  layers.target_type() == TargetType::numbers ? 1 : kVoteGain);
  return named(ops::dense(closeness, votes, Layers::filled("votes_bias", outputs, 0)), "votes");
}

}  // namespace

extern const Backbone kProtoNn{"protonn", protonn_settings, build_protonn, {Medium::signal, Medium::table}};

}  // namespace motesmith
