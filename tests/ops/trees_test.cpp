#include "ops/nn/trees.h"

#include "graphs.h"

namespace motesmith {
namespace {

struct ForestShape {
  int features, leaves, outputs, levels;  // few levels make equal leaves
  int split_bytes, shares_rows;
};

ops::Tree random_tree(const ForestShape& shape, Random& random) {
  ops::Tree tree(1);
  std::vector<int> leaves{0};
  while (std::ssize(leaves) < shape.leaves) {
    const int next = static_cast<int>(tree.size());
    const int parent = std::exchange(leaves[random.below(leaves.size())], next);
    tree[parent] = {random.below(shape.features), random.between(-128, 127), next, next + 1};
    tree.resize(next + 2);
    leaves.push_back(next + 1);
  }
  for (const int leaf : leaves) {
    for (int o = 0; o < shape.outputs; ++o) tree[leaf].values.push_back(random.below(shape.levels) - 128);
  }
  return tree;
}

Value tree_features(int count) { return ops::input("x", {Element::i8, {count}, {{1}}}); }

Value random_forest(const Value& x, const ForestShape& shape) {
  Random random(1);
  return ops::trees(x, {random_tree(shape, random), random_tree(shape, random)},
                    std::vector(shape.outputs, 0), 1);
}

TEST(Trees, EqualAPlainWalkInEveryLayout) {
  for (const ForestShape shape : {ForestShape{1, 1, 1, 256, 3, 0},
                                  {1, 9, 1, 256, 3, 0},
                                  {256, 256, 3, 256, 3, 0},
                                  {200, 128, 4, 3, 3, 1},
                                  {4096, 300, 2, 2, 4, 1},
                                  {300, 1500, 2, 256, 4, 0}}) {
    SCOPED_TRACE(shape.leaves);
    Random random(shape.leaves);
    std::vector<ops::Tree> forest(5);
    for (ops::Tree& tree : forest) tree = random_tree(shape, random);
    const Value x = tree_features(shape.features);
    const Value y = ops::trees(x, forest, std::vector(shape.outputs, 1000), 0.25F);
    EXPECT_EQ(y->integer("split_bytes"), shape.split_bytes);
    EXPECT_EQ(y->integer("shares_rows"), shape.shares_rows);

    Interpreter host(compile(Graph{{x}, {y}}));
    for (int example = 0; example < 300; ++example) {
      std::vector<int8_t> row(shape.features);
      for (int8_t& level : row) level = static_cast<int8_t>(random.between(-128, 127));
      Floats expected(shape.outputs, 250);
      for (const ops::Tree& tree : forest) {
        const ops::TreeNode* node = tree.data();
        while (node->values.empty())
          node = &tree[row[node->feature] <= node->threshold ? node->left : node->right];
        for (int o = 0; o < shape.outputs; ++o) expected[o] += static_cast<float>(node->values[o]) / 4;
      }
      host.call(kRunEntry, row.data());
      ASSERT_EQ(from_bytes<float>(host.output()), expected);
    }
  }
}

TEST(Trees, DropSplitsBetweenEqualLeaves) {
  const Value y = random_forest(tree_features(5), {5, 20, 1, 1});
  EXPECT_EQ(y->in(1).count(), 4);
}

TEST(Trees, RefuseDamagedCode) {
  // Three features take two bits. The code is one split of feature 2, and two leaves that share rows.
  const Value sound =
      ops::trees(tree_features(3), {{{2, 0, 1, 2}, {.values = {1}}, {.values = {2}}}}, {0}, 1);
  const auto with_code = [&](const std::vector<uint8_t>& code) {
    Node node = *sound;
    node.inputs[1] = ops::constant(Tensor::of(code));
    node.attributes["shares_rows"] = 1;
    return make(node);
  };
  EXPECT_NO_THROW(with_code({1, 0, 128, 2, 0, 0, 1}));
  EXPECT_THROW(with_code({1, 0, 128, 3, 0, 0, 1}), GraphError) << "feature";
  EXPECT_THROW(with_code({1, 0, 128, 2 + 4, 0, 0, 1}), GraphError) << "left subtree";
  EXPECT_THROW(with_code({1, 0, 128, 2, 0, 0, 2}), GraphError) << "row";
  EXPECT_THROW(with_code({1, 0, 128, 2, 0, 0}), GraphError) << "too short";
  EXPECT_THROW(with_code({1, 0, 128, 2, 0, 0, 1, 0}), GraphError) << "too long";
  EXPECT_THROW(with_code({1, 255, 128, 2, 0, 0, 1}), GraphError) << "count of splits";
  for (const int trees : {-1, 0, 2}) EXPECT_THROW(with_attribute(sound, "trees", trees), GraphError);
  EXPECT_THROW(with_attribute(sound, "split_bytes", 0), GraphError);
  for (const Tensor& rows : {Tensor::of<int8_t>({1}), Tensor::of<int8_t>({1, 2, 3, 4}, {2, 2})})
    EXPECT_THROW(
        with_inputs(sound, {sound->inputs[0], sound->inputs[1], ops::constant(rows), sound->inputs[3]}),
        GraphError);
}

TEST(Trees, RefuseANodeThatIsItsOwnChild) {
  EXPECT_THROW(ops::trees(tree_features(3), {{{2, 0, 0, 1}, {.values = {1}}}}, {0}, 1), GraphError);
}

}  // namespace
}  // namespace motesmith
