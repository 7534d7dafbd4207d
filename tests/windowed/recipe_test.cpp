#include "windowed/recipe.h"

#include "data/scratch.h"
#include "graphs.h"
#include "models/freeform.h"
#include "search/strategy.h"
#include "windowed/describe.h"
#include "windowed/heads.h"

namespace motesmith {
namespace {

Dataset two_labels(std::vector<std::string> channels) {
  Dataset data{.channels = std::move(channels), .labels = {"a", "b"}};
  data.recordings = {{.samples = noise(500 * static_cast<int>(data.channels.size()), 0)}};
  data.segments = {{.rows = 500, .label = 0}, {.rows = 500, .label = 1}};
  return data;
}

// A recipe with all that it refers to.
struct OwnedRecipe {
  OwnedRecipe(Task given, Dataset loaded, const std::vector<WindowShape>& shapes,
              Arithmetic arithmetic = Arithmetic::floating, const char* kind = "classify")
      : task(std::move(given)),
        data(std::move(loaded)),
        head(head_of(kind)),
        recipe(task, data, shapes, arithmetic, *head, nothing) {}

  Task task;
  Dataset data;
  std::unique_ptr<OutputHead> head;
  Postprocessor nothing;
  Recipe recipe;
};

// Every start, then random points, on silence, ordinary readings and readings at the limit.
void expect_finite_programs(const Dataset& data, const std::vector<WindowShape>& shapes,
                            Arithmetic arithmetic, const char* kind = "classify") {
  const OwnedRecipe owned({}, data, shapes, arithmetic, kind);
  const Recipe& recipe = owned.recipe;
  const auto strategy = make_strategy(recipe.space(), {{"random", 1}, recipe.starts()});
  for (int number = 0; number < 60; ++number) {
    const Point point = strategy->ask(number, {}).value_or(Proposal{}).point;
    strategy->tell({point});
    const Candidate candidate = recipe.build(point, number);
    const Floats window =
        noise(candidate.features.inputs[0]->type.count(), number, std::array{0.0, 1.0, 1e30}[number % 3]);
    for (const float feature : outputs_of(candidate.features, window))
      ASSERT_TRUE(std::isfinite(feature)) << describe_windowed(point);
    const int outputs = owned.head->traits.is_one_class ? 1 : 2;
    EXPECT_EQ(candidate.model.network.outputs[0]->type, floats({outputs})) << describe_windowed(point);
  }
}

TEST(Recipe, AnyPointGivesAFiniteProgramOnAnyShapeOfSignal) {
  const std::vector<std::string> channel_sets[] = {{"heat"}, {"a", "b"}, {"ax", "ay", "az", "heat", "light"}};
  for (const auto& channels : channel_sets) {
    for (const Arithmetic arithmetic : {Arithmetic::floating, Arithmetic::fixed})
      expect_finite_programs(two_labels(channels), {{4, 2}, {5, 1}, {37, 9}}, arithmetic);
    for (const Arithmetic arithmetic : {Arithmetic::floating, Arithmetic::fixed})
      expect_finite_programs(two_labels(channels), {{67, 9}}, arithmetic);
  }
}

TEST(Recipe, FirstTrialsLineUpWithTheStrideWhereWindowsOverlapMuch) {
  for (const int stride : {16, 64}) {
    const OwnedRecipe owned({}, two_labels({"a", "b"}), {{128, stride}});
    std::set<int> frames;
    std::set<std::string> paddings;
    for (const Point& point : owned.recipe.starts()) {
      if (point.contains("features.frames")) frames.insert(integer_at(point, "features.frames"));
      if (point.contains("model.padding")) paddings.insert(word_at(point, "model.padding"));
    }
    EXPECT_EQ(frames, (stride == 16 ? std::set{1, 4, 8} : std::set{1, 4, 6, 12}));
    EXPECT_THAT(paddings, testing::ElementsAre(stride == 16 ? "none" : "causal"));
  }
}

TEST(Recipe, EveryMediumAndKindHasOnlyPointsThatBuild) {
  for (const auto& [medium, rows] :
       {std::pair(Medium::signal, 2), std::pair(Medium::signal, 33), std::pair(Medium::table, 1),
        std::pair(Medium::audio, 400), std::pair(Medium::image, 35)}) {
    for (const char* kind : {"classify", "anomaly", "regress"}) {
      Dataset data = two_labels({"only"});
      data.medium = medium;

      data.targets = {"x", "y"};
      data.image_width = 7;
      data.rate_hz = 4000;
      expect_finite_programs(data, {{rows, rows}}, Arithmetic::floating, kind);
    }
  }
}

TEST(Freeform, MorphismsWalkThroughValidNetworksOfEveryForm) {
  for (const Medium medium : {Medium::signal, Medium::image}) {
    Dataset data = two_labels({"only"});
    data.medium = medium;
    data.image_width = 7;
    Task task;
    task.overrides["model.backbone"].domain = words({"freeform"});
    const OwnedRecipe owned(task, data, {{63, 63}});
    const Recipe& recipe = owned.recipe;
    Random random(1);
    int deeper = 0, shallower = 0, branching = 0;
    for (int walk = 0; walk < 6; ++walk) {
      Point point = recipe.space().sample(random);
      for (int step = 0; step < 25; ++step) {
        const Point child = recipe.space().mutate(point, random);
        const Freeform before(point), after(child);
        deeper += after.blocks.size() == before.blocks.size() + 1;
        shallower += after.blocks.size() + 1 == before.blocks.size();
        branching += after.blocks.back().branches;
        Point written = child;
        after.write_to(written);
        ASSERT_EQ(recipe.space().complete(written, random), child);
        if (step % 5 == 0) {
          ASSERT_EQ(recipe.build(child, 0).model.network.outputs[0]->type, floats({2}));
        }
        point = child;
      }
    }
    EXPECT_GT(std::min({deeper, shallower, branching}), 0);
  }
}

TEST(Recipe, RefusesUnknownSettingsAndValues) {
  const auto refusal_of = [](const std::string& name, const Domain& domain) {
    Task task;
    task.overrides[name].domain = domain;
    return refusal([&] { const OwnedRecipe refused(task, two_labels({"heat"}), {{16, 8}}); });
  };
  EXPECT_THAT(refusal_of("model.unit", integers({8})), Says("no such setting", "model.units"));
  EXPECT_THAT(refusal_of("model.units", IntegerRange{0, 8}), Says("0 is not allowed", "1 to 1024"));
  EXPECT_THAT(refusal_of("model.backbone", words({"lstm"})), Says("lstm", "tcn"));
}

}  // namespace
}  // namespace motesmith
