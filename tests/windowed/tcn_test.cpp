#include "compile/stream/slide.h"
#include "graphs.h"
#include "models/backbone.h"

namespace motesmith {
namespace {

Graph tcn_on(int rows, const Point& settings) {
  Point point = settings;
  for (const Setting& setting : backbone_settings(Medium::signal, TargetType::classes)) {
    const auto* choices = std::get_if<Choices>(&setting.parameter.domain);
    if (setting.usual || choices)
      point.emplace(setting.parameter.name, setting.usual ? *setting.usual : choices->values[0]);
  }
  point["model.backbone"] = "tcn";
  point["model.dropout"] = 0.0;
  return build_model(point, floats({rows, 3}), TargetType::classes, 2, 0).network;
}

TEST(Tcn, WithNoPaddingEveryRowIsSteadyAndAThirdAreLeft) {
  Random random(0);
  for (int turn = 0; turn < 50; ++turn) {
    const int rows = random.between(200, 400), stride = random.between(1, 2);
    const Graph graph = tcn_on(rows, {{"model.padding", "none"},
                                      {"model.stride", int64_t{stride}},
                                      {"model.kernel", int64_t{random.between(1, 7)}},
                                      {"model.blocks", int64_t{random.between(1, 5)}},
                                      {"model.dilation_growth", int64_t{random.between(1, 4)}},
                                      {"model.skip_connections", turn % 2 == 0}});
    for (const Value& node : schedule(graph)) {
      if (node->name != "average") continue;
      EXPECT_GE(3 * stride * node->in(0).rows(), rows) << turn;
      const Slider slider({graph.inputs, node->inputs}, 2);
      ASSERT_EQ(slider.obstacle(), "") << turn;
      EXPECT_EQ(slider.motion_of(slider.sliding_steps().back()).steady.count(), node->in(0).rows()) << turn;
    }
  }
}

TEST(Tcn, PadsWhereTheWindowIsTooShortForItsBlocks) {
  const Floats input = noise(12 * 3, 1);
  EXPECT_EQ(outputs_of(tcn_on(12, {{"model.padding", "none"}}), input),
            outputs_of(tcn_on(12, {{"model.padding", "causal"}}), input));
}

}  // namespace
}  // namespace motesmith
