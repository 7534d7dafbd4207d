#include "ops/features/random_kernels.h"

#include <tuple>

#include "ops/define.h"

namespace motesmith::ops {
namespace {

enum KernelInput { kCountsInput, kMixesInput, kGroupsInput, kKernelsInput, kKeptCountsInput };

// Returns the rows of one of the node's tables.
template <class Number, size_t width>
std::vector<std::array<Number, width>> table_rows(const Node& node, KernelInput input) {
  const Value& table = node.inputs[input];
  node.require(table->data && table->type.element == kElementOf<Number> && table->type.channels() == width,
               "its tables are constants of the right width");
  return from_bytes<std::array<Number, width>>(table->data->bytes);
}

void check_mix(const Node& node, const ChannelMix& mix) {
  node.require(mix[MS_MIX_SHIFT] >= 0 && mix[MS_MIX_SHIFT] < 31 && mix[MS_MIX_OFFSET] > -(1 << 30) &&
                   mix[MS_MIX_OFFSET] < 1 << 30,
               "a mix's shift and offset are in range");
  for (const int32_t term : std::span(mix).subspan(MS_MIX_TERMS))
    node.require((term & 255) < node.in(0).channels() && std::abs(term >> 8) <= MS_MIX_MOST_WEIGHT,
                 "a mix's terms are in range");
}

// Checks the tables as it reads them.
std::vector<RandomKernel> kernels_of(const Node& node) {
  const auto mixes = table_rows<int32_t, MS_MIX_VALUES>(node, kMixesInput);
  const auto rows = table_rows<int16_t, MS_KERNEL_VALUES>(node, kKernelsInput);
  for (const ChannelMix& mix : mixes) check_mix(node, mix);
  std::vector<RandomKernel> kernels;
  for (const auto& [mix, dilation, padded, count] :
       table_rows<int16_t, MS_GROUP_VALUES>(node, kGroupsInput)) {
    node.require(mix >= 0 && mix < std::ssize(mixes) && dilation > 0 && 8 * dilation < node.in(0).rows() &&
                     count > 0 && kernels.size() + count <= rows.size(),
                 "a group is in range");
    for (int i = 0; i < count; ++i)
      kernels.push_back({mixes[mix], dilation, padded != 0, rows[kernels.size()]});
  }
  node.require(kernels.size() == rows.size(), "every kernel is in a group");
  for (const auto& row : rows) {
    for (const int shift : {0, 4, 8})
      node.require((row[MS_KERNEL_CHOSEN] >> shift & 15) < MS_KERNEL_TAPS, "a tap is in range");
  }
  return kernels;
}

TensorType random_kernels_type(const Node& node) {
  node.require(
      node.in(0).element == Element::i16 && node.in(0).shape.size() == 2 && node.in(0).rows() <= INT16_MAX,
      "needs a signal of 16-bit counts");
  return {Element::i8, {MS_KERNEL_FEATURES * static_cast<int>(kernels_of(node).size())}, {{1.0F / 32}, 0}};
}

void lower_random_kernels(const Node& node, Lowering& to) {
  ms_kernel_bank_t bank{node.in(0).rows(), node.in(0).channels(), node.in(kGroupsInput).rows(), 0};
  for (const auto& group : table_rows<int16_t, MS_GROUP_VALUES>(node, kGroupsInput))
    bank.margin = std::max(bank.margin, group[MS_GROUP_PADDED] != 0 ? 4 * group[MS_GROUP_DILATION] : 0);
  const Place record =
      to.record("bank", "ms_kernel_bank_t", bank, {"length", "channels", "groups", "margin"});
  const Place scratch = to.scratch({Element::i16, {2 * (bank.length + bank.margin)}});
  const Place x = to.in(kCountsInput), mixes = to.in(kMixesInput), groups = to.in(kGroupsInput),
              kernels = to.in(kKernelsInput);
  if (node.op == &kRandomKernels)
    return to.call(KERNEL(ms_random_kernels)(record, x, mixes, groups, kernels, scratch, to.out()));
  to.call(KERNEL(ms_running_kernels)(record, x, mixes, groups, kernels, node.integer("stride"),
                                     to.in(kKeptCountsInput), scratch, to.out()));
}

// A group takes about as long as a kernel, and a mix three times that. A stride of 0 counts every output.
int64_t counting_work(const Node& node, int stride) {
  const int length = node.in(0).rows();
  int64_t work = int64_t{3} * length * node.in(kMixesInput).rows();
  for (const auto& [mix, dilation, padded, count] :
       table_rows<int16_t, MS_GROUP_VALUES>(node, kGroupsInput)) {
    const bool runs = stride > 0 && ms_running_saves(length - 8 * dilation, stride) != 0;
    work += int64_t{count + 1} *
            (runs ? 2 * stride + MS_RUNNING_OVERHEAD + (padded != 0 ? 8 * dilation : 0) : length);
  }
  return work;
}

TensorType kept_counts_type(const Node& node) {
  return {Element::i16, {1 + MS_KERNEL_FEATURES * node.in(kKernelsInput).rows()}};
}

Value running_kernels(const Node& node, const Value& rows, int stride, const std::string& state) {
  if (counting_work(node, stride) >= counting_work(node, 0)) return nullptr;
  Values inputs = node.inputs;
  inputs[kCountsInput] = rows;
  inputs.push_back(variable(state, kept_counts_type(node)));
  return make({&kRunningKernels, std::move(inputs), {{"stride", stride}}});
}

Value with_kept_kernels(const Node& node, const std::vector<bool>& kept) {
  const std::vector<RandomKernel> all = kernels_of(node);
  std::vector<RandomKernel> kernels;
  for (size_t i = 0; i < all.size(); ++i) {
    if (kept[i * MS_KERNEL_FEATURES]) kernels.push_back(all[i]);
  }
  return random_kernels(node.inputs[kCountsInput], kernels);
}

auto group_key(const RandomKernel& kernel) { return std::tie(kernel.mix, kernel.dilation, kernel.is_padded); }

}  // namespace

extern const Op kRandomKernels{
    .name = "random_kernels",
    .inputs = 4,
    .type = random_kernels_type,
    .lower = lower_random_kernels,
    .work = [](const Node& node) { return counting_work(node, 0); },
    .traits = {.cost = CostClass::counting, .channel_block = MS_KERNEL_FEATURES},
    .with_channels = with_kept_kernels,
    .running = running_kernels,
};

extern const Op kRunningKernels{
    .name = "running_kernels",
    .inputs = 5,
    .type =
        [](const Node& node) {
          const int stride = node.integer("stride");
          node.require(stride > 0 && stride < node.in(0).rows(), "its stride is shorter than the window");
          node.require(node.inputs[kKeptCountsInput]->op->role == Role::variable &&
                           node.in(kKeptCountsInput) == kept_counts_type(node),
                       "needs a variable for its counts");
          return random_kernels_type(node);
        },
    .lower = lower_random_kernels,
    .work = [](const Node& node) { return counting_work(node, node.integer("stride")); },
    .traits = {.cost = CostClass::counting},
};

Value random_kernels(const Value& counts, std::span<const RandomKernel> kernels) {
  std::vector<RandomKernel> sorted(kernels.begin(), kernels.end());
  std::ranges::stable_sort(sorted, {}, group_key);
  std::vector<int32_t> mixes;
  std::vector<int16_t> groups, values;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const RandomKernel& kernel = sorted[i];
    if (i == 0 || kernel.mix != sorted[i - 1].mix) std::ranges::copy(kernel.mix, std::back_inserter(mixes));
    if (i == 0 || group_key(kernel) != group_key(sorted[i - 1])) {
      groups.insert(groups.end(),
                    {static_cast<int16_t>(mixes.size() / MS_MIX_VALUES - 1),
                     static_cast<int16_t>(kernel.dilation), static_cast<int16_t>(kernel.is_padded), 0});
    }
    ++groups.back();
    std::ranges::copy(kernel.values, std::back_inserter(values));
  }
  const auto table = [](const auto& numbers, int width, const char* name) {
    return constant(Tensor::of(numbers, {static_cast<int>(numbers.size()) / width, width}), name);
  };
  return make(
      {&kRandomKernels,
       {counts, table(mixes, MS_MIX_VALUES, "kernel_mixes"), table(groups, MS_GROUP_VALUES, "kernel_groups"),
        table(values, MS_KERNEL_VALUES, "kernel_values")}});
}

}  // namespace motesmith::ops
