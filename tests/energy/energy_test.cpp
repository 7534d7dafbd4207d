#include <gmock/gmock.h>

#include "base/random.h"
#include "energy/estimator_training.h"
#include "energy/row_json.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

using testing::ElementsAre;

Value conv_on(const Value& x, int filters, int stride) {
  const ops::WindowAxis sweep = ops::window_axis(x->type.shape[0], 3, ops::Padding::same, stride);
  return ops::conv(x, ops::zeros({3, 3, x->type.channels(), filters}), ops::zeros({filters}), {sweep, sweep},
                   true);
}

ResourceGraph branching_graph() {
  const Value x = ops::input("x", floats({8, 8, 3})), first = conv_on(x, 5, 2);
  const Value sum = ops::add(first, conv_on(first, 5, 1));
  return resource_graph({{x}, {ops::dense(ops::flatten(sum), ops::zeros({80, 2}), ops::zeros({2}))}});
}

TEST(ResourceGraph, HasTheStepsAndTheirEdgesButNoViews) {
  const ResourceGraph graph = branching_graph();
  ASSERT_EQ(graph.size(), 5);
  EXPECT_THAT(graph[3].from, ElementsAre(1, 2));
  EXPECT_THAT(graph[4].from, ElementsAre(3));
  EXPECT_THAT(graph[4].input, ElementsAre(4, 4, 5));
  EXPECT_EQ(count_macs(graph), 16 * 27 * 5 + 16 * 45 * 5 + 160);
}

TEST(ResourceGraph, CountsALoopsBodyForEachTurn) {
  const Value x = ops::input("x", floats({7, 4}));
  const auto layer = [](const Value& row) { return ops::dense(row, ops::zeros({4, 6}), ops::zeros({6})); };
  EXPECT_EQ(count_macs(resource_graph({{x}, {ops::map_rows(x, layer)}})), 7 * 4 * 6);
}

TEST(NodeFeatures, StartWithThePosters) {
  const std::vector<float> features = features_of(branching_graph()[1], {"add in floats", "conv in floats"});
  const float four = std::log(5.0F) / 3, five = std::log(6.0F) / 3;
  const std::vector<float> poster{1, 0, 0, 0, 0, 0, four, four, five, five, 0.75,
                                  1, 1, 0, 1, 1, 0, 0,    0,    0,    0};
  EXPECT_THAT(std::span(features).first(kPosterFeatures), testing::Pointwise(testing::FloatEq(), poster));
  EXPECT_THAT(std::span(features).subspan(kFixedFeatures), ElementsAre(0, 1));
}

TEST(EnergyData, ARowReadsBackAsItWasWritten) {
  const EnergyRow row{branching_graph(), 1.0 / 3, true, 0.01, 2.5, 1234, "a \"space\"", 9};
  const EnergyRow read = parse_row_line(row_line(row), "here");
  EXPECT_EQ(read.graph, row.graph);
  EXPECT_EQ(row_line(read), row_line(row));
}

// Of nodes that are alike but for the first, which costs next to nothing and yet sets the price of the last.
ResourceGraph chain_after(bool is_dear) {
  ResourceGraph graph{{.op = "conv", .input = {1}, .output = {1}, .activation = is_dear, .work = 1}};
  graph.push_back({.op = "add", .from = {0}, .input = {1}, .output = {1}, .work = 1});
  graph.push_back({.op = "dense", .from = {1}, .input = {9}, .output = {9}, .work = 1'000'000});
  return graph;
}

TEST(DagNetwork, LearnsWhatOnlyAMessageOverTwoEdgesCanTell) {
  const std::vector<std::string> kinds{"conv", "add", "dense"};
  const EncodedGraph cheap(chain_after(false), kinds), costly(chain_after(true), kinds);
  DagNetwork network(DagWeights::drawn(kinds.size(), {1e-4}, 0));
  network.fit({&cheap, &costly}, {100, 200}, {150, 1e-3F, 0, 0});
  EXPECT_NEAR(network.run(cheap)[2], 100, 5);
  EXPECT_NEAR(network.run(costly)[2], 200, 10);
}

TEST(EstimatorTraining, KeepsRepeatedMeasurementsOutOfTheirOwnTest) {
  // The energies are noise, so only a leak could predict them.
  Random random(0);
  EnergyData data;
  for (int units = 1; units <= 10; ++units) {
    const EnergyRow row{{{.op = "dense", .input = {8}, .output = {units}, .work = 8 * units}},
                        std::exp(random.normal())};
    data.rows.insert(data.rows.end(), 4, row);
  }
  EXPECT_EQ(count_distinct_graphs(data.rows), 10);
  const TrainedEstimator trained = train_estimator(data, {.epochs = 60});
  const EnergyPredictor predictor(trained.estimator);
  std::vector<double> seen(data.rows.size());
  for (size_t i = 0; i < seen.size(); ++i) seen[i] = predictor.predict(data.rows[i].graph).microjoules;
  EXPECT_GT(trained.network.mean, 2 * summarise_errors(seen, data.rows).mean);
}

}  // namespace
}  // namespace motesmith
