#include "train/solvers/forest.h"

#include "base/cancel.h"
#include "graph/program_file.h"
#include "graphs.h"
#include "ops/registry.h"

namespace motesmith {
namespace {

constexpr int kTreeFeatures = 12;
using TreeRule = std::function<Floats(const int8_t* row)>;

struct TreeTable {
  std::vector<int8_t> rows;
  Floats targets;
  int outputs = 0;

  TreeTable(int count, uint64_t seed, const TreeRule& rule) : rows(count * kTreeFeatures) {
    Random random(seed);
    for (int8_t& level : rows) level = static_cast<int8_t>(random.between(-128, 127));
    for (int row = 0; row < count; ++row)
      std::ranges::copy(rule(&rows[row * kTreeFeatures]), std::back_inserter(targets));
    outputs = static_cast<int>(targets.size()) / count;
  }
};

Value tree_input() { return ops::input("x", {Element::i8, {kTreeFeatures}, {{1}}}); }

Graph grown(const TreeTable& table, bool classes, const TreeOptions& options,
            const std::stop_token& cancel = {}) {
  const Value x = tree_input();
  return {
      {x},
      {grow_trees(x, {kTreeFeatures, table.outputs, table.rows, table.targets, classes}, options, cancel)}};
}

Floats predictions(const Graph& graph, const TreeTable& table, bool classes) {
  Interpreter host(
      compile(Graph{graph.inputs, {classes ? ops::softmax(graph.outputs[0]) : graph.outputs[0]}}));
  Floats all;
  for (size_t at = 0; at < table.rows.size(); at += kTreeFeatures) {
    host.call(kRunEntry, &table.rows[at]);
    std::ranges::copy(from_bytes<float>(host.output()), std::back_inserter(all));
  }
  return all;
}

int table_bytes(const Graph& graph) {
  int bytes = 0;
  for (const Value& node : schedule(graph)) bytes += node->data ? node->type.bytes() : 0;
  return bytes;
}

// Cells of a grid over two features, one of which is turned so that no single split finds it.
TreeRule grid_classes(int columns) {
  return [columns](const int8_t* row) {
    Floats weights(2 * columns);
    weights[(row[3] + 128) * columns / 256 * 2 + (row[7] + row[8] / 2 > 0)] = 1;
    return weights;
  };
}

class EachEnsemble : public testing::TestWithParam<bool> {
 protected:
  TreeOptions options_{.boosted = GetParam(), .trees = 30, .leaves = 64, .feature_share = 0.5F};
};

TEST_P(EachEnsemble, LearnsClasses) {
  for (const int columns : {1, 3, 5, 7, 9}) {
    const TreeTable train(4000, 1, grid_classes(columns)), test(500, 2, grid_classes(columns));
    const Floats shares = predictions(grown(train, true, options_), test, true);
    int right = 0;
    for (auto row = shares.begin(); row != shares.end(); row += test.outputs)
      right += test.targets[std::max_element(row, row + test.outputs) - shares.begin()] > 0;
    EXPECT_GT(right, 450) << columns;
  }
}

TEST_P(EachEnsemble, LearnsValues) {
  const TreeRule rule = [](const int8_t* row) {
    return Floats{std::sin(static_cast<float>(row[0]) / 40), row[0] > 0 && row[5] > 30 ? 3.0F : -1.0F};
  };
  const TreeTable test(500, 2, rule);
  const Floats values = predictions(grown({3000, 1, rule}, false, options_), test, false);
  double squares = 0;
  for (size_t i = 0; i < values.size(); ++i) squares += std::pow(values[i] - test.targets[i], 2);
  EXPECT_LT(std::sqrt(squares / values.size()), 0.12);
}

TEST_P(EachEnsemble, GivesTheWeightedSharesOfClassesThatOverlap) {
  const TreeRule rule = [](const int8_t* row) {
    return row[0] > 0 ? Floats{30, 10, 0} : Floats{0.1F, 0.1F, 0.2F};
  };
  const TreeTable test(100, 2, rule);
  options_.feature_share = 1;
  const Floats shares = predictions(grown({2000, 1, rule}, true, options_), test, true);
  for (size_t row = 0; row < 100; ++row) {
    const Floats expected =
        test.rows[row * kTreeFeatures] > 0 ? Floats{0.75F, 0.25F, 0} : Floats{0.25F, 0.25F, 0.5F};
    EXPECT_THAT(Floats(&shares[3 * row], &shares[3 * row] + 3), is_close_to(expected, 0.05F));
  }
}

TEST_P(EachEnsemble, DependsOnlyOnItsSeed) {
  const TreeTable train(300, 1, grid_classes(2));
  const auto saved = [&] { return save_program({{{"run", grown(train, true, options_)}}}); };
  const Bytes first = saved();
  EXPECT_EQ(saved(), first);
  EXPECT_EQ(save_program(load_program(first, find_op, "file")), first);
  options_.seed = 1;
  EXPECT_NE(saved(), first);
}

TEST_P(EachEnsemble, TakesFromItsLeastSizeToFourBytesALeafAndItsSharedRows) {
  const Value x = tree_input();
  const int least = table_bytes({{x}, {least_trees(x, 10, true, options_)}});
  for (const int rows : {1, 2, 3000}) {
    const int bytes = table_bytes(grown({rows, 1, grid_classes(5)}, true, options_));
    EXPECT_GE(bytes, least);
    EXPECT_LE(bytes, 30 * 64 * 4 + (256 + 4) * 10);
  }
}

TEST_P(EachEnsemble, StopsWhenCancelled) {
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(grown({50, 1, grid_classes(2)}, true, options_, source.get_token()), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Trees, EachEnsemble, testing::Bool(),
                         [](const auto& test) { return test.param ? "boosted" : "bagged"; });

TEST(Forest, SplitsHalfwayAcrossAGap) {
  TreeTable train(200, 1, [](const int8_t* row) { return Floats{row[0] > 0 ? 1.0F : -1.0F}; });
  for (int row = 0; row < 200; ++row) train.rows[row * kTreeFeatures] = train.targets[row] > 0 ? 100 : -20;
  const TreeTable test(300, 2, [](const int8_t* row) { return Floats{row[0] >= 40 ? 1.0F : -1.0F}; });
  EXPECT_THAT(predictions(grown(train, false, {.trees = 1, .leaves = 2, .feature_share = 1}), test, false),
              is_close_to(test.targets, 0.01F));
}

}  // namespace
}  // namespace motesmith
