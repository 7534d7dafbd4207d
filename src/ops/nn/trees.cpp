#include "ops/nn/trees.h"

#include <bit>
#include <cmath>

#include "ops/define.h"

extern "C" {
#include "runtime/trees/ms_trees.h"
}

namespace motesmith::ops {
namespace {

// These keep the kernel's sums inside 32 bits.
constexpr int kMostTrees = 1 << 22, kLargestBase = 1 << 30;

int feature_bits(int features) { return static_cast<int>(std::bit_width(features - 1U)); }

ms_trees_t trees_layout(const Node& node) {
  return {.trees = node.integer("trees"),
          .outputs = node.in(3).count(),
          .split_bytes = node.integer("split_bytes"),
          .feature_bits = feature_bits(node.in(0).count()),
          .shares_rows = node.integer("shares_rows")};
}

int take_number(const Node& node, std::span<const uint8_t>& code, int bytes) {
  node.require(std::ssize(code) >= bytes, "its code ends early");
  int number = 0;
  for (int i = 0; i < bytes; ++i) number |= code[i] << 8 * i;
  code = code.subspan(bytes);
  return number;
}

// Follows every path that the kernel could take.
void check_tree_code(const Node& node, const ms_trees_t& layout) {
  std::span<const uint8_t> code = node.inputs[1]->data->values<uint8_t>();
  const int rows = node.in(2).rows();
  int leaves = 0;
  for (int tree = 0; tree < layout.trees; ++tree) {
    const int splits = take_number(node, code, 2);
    for (std::vector<int> subtrees{splits}; !subtrees.empty();) {
      const int size = subtrees.back();
      subtrees.pop_back();
      if (size == 0) continue;
      take_number(node, code, 1);
      const int link = take_number(node, code, layout.split_bytes - 1), left = link >> layout.feature_bits;
      node.require(link - (left << layout.feature_bits) < node.in(0).count(),
                   "a split names a missing feature");
      node.require(left < size, "a subtree is larger than its parent");
      subtrees.insert(subtrees.end(), {size - 1 - left, left});
    }
    for (int leaf = 0; leaf <= splits; ++leaf, ++leaves)
      node.require((layout.shares_rows ? take_number(node, code, 1) : leaves) < rows, "a leaf has no row");
  }
  node.require(code.empty(), "its code runs past the last tree");
}

TensorType trees_type(const Node& node) {
  node.require(is_int8(node) && node.in(0).shape.size() == 1, "needs one axis of int8 features");
  node.require(node.inputs[1]->data && node.in(1).element == Element::u8 &&
                   node.in(2).element == Element::i8 && node.inputs[3]->data &&
                   node.in(3).element == Element::i32,
               "needs constant code, int8 rows and a constant int32 base");
  const ms_trees_t layout = trees_layout(node);
  node.require(node.in(2).channels() == layout.outputs, "a row needs a value for each output");
  node.require(layout.split_bytes == 3 || layout.split_bytes == 4, "a split has 3 or 4 bytes");
  const auto [low, high] = std::ranges::minmax(node.inputs[3]->data->values<int32_t>());
  node.require<TooLarge>(layout.trees <= kMostTrees && low >= -kLargestBase && high <= kLargestBase &&
                             std::isfinite(node.real("scale")),
                         "its sums could overflow");
  check_tree_code(node, layout);
  return floats({layout.outputs});
}

void lower_trees(const Node& node, Lowering& to) {
  const Place layout = to.record("layout", "ms_trees_t", trees_layout(node),
                                 {"trees", "outputs", "split_bytes", "feature_bits", "shares_rows"});
  const Place sums = to.scratch({Element::i32, node.type.shape});
  to.call(
      KERNEL(ms_trees)(layout, to.in(0), to.in(1), to.in(2), to.in(3), node.real("scale"), sums, to.out()));
}

int64_t trees_work(const Node& node) {
  const ms_trees_t layout = trees_layout(node);
  const auto depth = std::bit_width(1U * node.in(1).count() / layout.trees / layout.split_bytes);
  return int64_t{layout.trees} * (8 * depth + layout.outputs);
}

// This holds a tree in the order in which it is stored.
struct FlatTree {
  struct Split {
    int feature, threshold, left_splits;
  };
  std::vector<Split> splits;
  std::vector<std::vector<int8_t>> leaves;

  void add(const Tree& tree, int index, int features, size_t outputs) {
    const TreeNode& node = tree.at(index);
    if (node.values.size() == outputs) return leaves.push_back(node.values);
    if (!node.values.empty() || std::min(node.left, node.right) <= index || node.feature < 0 ||
        node.feature >= features || node.threshold != static_cast<int8_t>(node.threshold)) {
      throw GraphError(
          "trees: a node is neither a leaf with every output nor a valid split of an int8 feature");
    }
    const size_t at = splits.size();
    splits.push_back({node.feature, node.threshold});
    add(tree, node.left, features, outputs);
    splits[at].left_splits = static_cast<int>(splits.size() - at - 1);
    add(tree, node.right, features, outputs);
    // A split between equal leaves decides nothing.
    if (splits.size() == at + 1 && leaves.back() == leaves[leaves.size() - 2]) {
      splits.pop_back();
      leaves.pop_back();
    }
  }
};

void put_number(std::vector<uint8_t>& code, int number, int bytes) {
  for (int i = 0; i < bytes; ++i) code.push_back(static_cast<uint8_t>(number >> 8 * i));
}

}  // namespace

extern const Op kTrees{
    .name = "trees",
    .inputs = 4,
    .type = trees_type,
    .lower = lower_trees,
    .work = trees_work,
    .traits = {.cost = CostClass::tree_walk},
};

int most_leaves(int features) { return 1 << std::clamp(24 - feature_bits(features), 0, 16); }

Value trees(const Value& x, const std::vector<Tree>& forest, const std::vector<int32_t>& base, float scale) {
  if (forest.empty() || base.empty()) throw GraphError("trees: needs a tree and an output");
  const int features = x->type.count(), bits = feature_bits(features),
            outputs = static_cast<int>(base.size());
  std::vector<FlatTree> flat(forest.size());
  std::map<std::vector<int8_t>, int> row_numbers;
  int64_t leaves = 0;
  int split_bytes = 3;
  for (size_t t = 0; t < flat.size(); ++t) {
    flat[t].add(forest[t], 0, features, base.size());
    if (std::ssize(flat[t].leaves) > most_leaves(features)) throw TooLarge("trees: a tree is too large");
    leaves += std::ssize(flat[t].leaves);
    for (const auto& leaf : flat[t].leaves) row_numbers.try_emplace(leaf, row_numbers.size());
    for (const auto& split : flat[t].splits) {
      if ((split.left_splits << bits | split.feature) > UINT16_MAX) split_bytes = 4;
    }
  }
  const int64_t distinct = std::ssize(row_numbers);
  const bool shares_rows = distinct <= kSharedLeaves && leaves + distinct * outputs < leaves * outputs;

  std::vector<uint8_t> code;
  const int row_count = static_cast<int>(shares_rows ? distinct : leaves);
  std::vector<int8_t> rows(row_count * base.size());
  int leaf_number = 0;
  for (const FlatTree& tree : flat) {
    put_number(code, static_cast<int>(tree.splits.size()), 2);
    for (const auto& split : tree.splits) {
      put_number(code, split.threshold + 128, 1);
      put_number(code, split.left_splits << bits | split.feature, split_bytes - 1);
    }
    for (const auto& leaf : tree.leaves) {
      const int row = shares_rows ? row_numbers.at(leaf) : leaf_number++;
      if (shares_rows) put_number(code, row, 1);
      std::ranges::copy(leaf, rows.begin() + row * outputs);
    }
  }
  return make({&kTrees,
               {x, constant(Tensor::of(code), "tree_code"),
                constant(Tensor::of(rows, {row_count, outputs}), "tree_rows"),
                constant(Tensor::of(base), "tree_base")},
               {{"trees", static_cast<int>(forest.size())},
                {"split_bytes", split_bytes},
                {"shares_rows", shares_rows ? 1 : 0},
                {"scale", scale}}});
}

}  // namespace motesmith::ops
