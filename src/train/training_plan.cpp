#include "train/training_plan.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "compile/interpreter.h"
#include "ops/ops.h"
#include "simd/layout.h"
#include "simd/vectors.h"

namespace motesmith {
namespace {

// One run may use this many floats for all its examples, which is half a typical L2 cache.
constexpr int64_t kCacheFloats = 64 * 1024;
constexpr size_t kCacheLine = 64;

// Runs a node with the device's kernels. It marks every input as shared, and so gets one example at a time.
Forward device_forward(const Value& node) {
  Graph graph;
  for (const Value& input : node->inputs) graph.inputs.push_back(ops::input("operand", input->type));
  graph.outputs = {with_inputs(node, graph.inputs)};
  const auto run = [host = std::make_shared<Interpreter>(compile(graph, Placing::first_fit)),
                    count = node->inputs.size()](const Batch& batch) {
    const std::vector<const void*> inputs(batch.in, batch.in + count);
    host->call(kRunEntry, inputs);
    std::memcpy(batch.out, host->output().data(), host->output().size());
  };
  return {.run = run, .shared_inputs = ~0U};
}

bool reads_shared(const Forward& forward, size_t input) {
  return (forward.shared_inputs >> std::min<size_t>(input, 31) & 1) != 0;
}

// `steps` has how far each input moves from one example to the next.
auto one_at_a_time(const Forward& forward, std::vector<int> steps, int count) {
  return [=, in = std::vector<const float*>(steps.size())](const Batch& batch) mutable {
    if (forward.sums_examples) std::fill_n(batch.out, batch.examples * count, 0.0F);
    for (int example = 0; example < batch.examples; ++example) {
      for (size_t i = 0; i < in.size(); ++i) in[i] = batch.in[i] + example * steps[i];
      forward.run(
          {1, in.data(), batch.out + example * count, batch.scratch, batch.noise, batch.allows_bfloat16});
    }
  };
}

}  // namespace

class Plan::Builder {
 public:
  Builder(Plan& plan, const Graph& graph, int most_examples, const Bindings& bindings)
      : plan_(plan), bindings_(bindings), order_(schedule(graph)) {
    std::erase_if(order_, [](const Value& node) { return node->op->traits.is_view; });
    int64_t floats = 1, least = 1;
    for (const Value& node : order_) {
      node->require(bytes_of(node->type.element) == sizeof(float), "cannot be trained through");
      if (node->op->role == Role::input) varying_.insert(node);
      for (const Value& input : node->inputs) {
        ++uses_left_[underlying(input)];
        if (varying_.contains(underlying(input))) varying_.insert(node);
      }
      const Forward forward = node->op->forward ? node->op->forward(*node) : Forward{};
      if (varying_.contains(node) && !forward.sums_examples) floats += node->type.count();
      least = std::max<int64_t>(least, forward.least_examples);
    }
    plan.examples_ =
        static_cast<int>(std::min<int64_t>(std::max(kCacheFloats / floats, least), most_examples));
    for (const Value& output : graph.outputs) ++uses_left_[underlying(output)];
    for (size_t i = 0; i < bindings.totals.size(); ++i)
      total_of_[underlying(graph.outputs[i])] = bindings.totals[i];

    for (const Value& node : order_) add(node);
    for (const Value& input : graph.inputs) plan.inputs_.push_back(buffer_.at(input));
    for (size_t i = 0; i < graph.outputs.size(); ++i) add_output(underlying(graph.outputs[i]), i);
  }

 private:
  float* allocate(size_t count) {
    std::vector<float>& memory =
        plan_.memory_.emplace_back(count + kVectorSlack + kCacheLine / sizeof(float));
    void* start = memory.data();
    size_t bytes = memory.size() * sizeof(float);
    return static_cast<float*>(std::align(kCacheLine, sizeof(float), start, bytes));
  }

  // The buffer that was freed last is the likeliest to be in cache.
  float* reuse(int count) {
    std::vector<float*>& spare = spare_[count];
    if (spare.empty()) return allocate(static_cast<size_t>(plan_.examples_) * count);
    float* buffer = spare.back();
    spare.pop_back();
    return buffer;
  }

  const float* for_each_example(const Value& node) {
    if (varying_.contains(node) || plan_.examples_ == 1) return address_.at(node);
    const int count = node->type.count();
    float* copies = allocate(static_cast<size_t>(plan_.examples_) * count);
    const auto repeat = [count, rows = plan_.examples_](const Batch& batch) {
      for (int row = 0; row < rows; ++row) std::copy_n(batch.in[0], count, batch.out + row * count);
    };
    plan_.shared_.push_back({repeat, {address_.at(node)}, copies, nullptr});
    return copies;
  }

  void add(const Value& node) {
    if (!node->inputs.empty()) return add_task(node);
    if (const auto bound = bindings_.parameters.find(node); bound != bindings_.parameters.end()) {
      address_[node] = bound->second;
      return;
    }
    float* own = allocate(static_cast<size_t>(node->data ? 1 : plan_.examples_) * node->type.count());
    if (node->data) std::memcpy(own, node->data->bytes.data(), node->type.bytes());
    address_[node] = buffer_[node] = own;
  }

  void add_task(const Value& node) {
    Forward forward = node->op->forward ? node->op->forward(*node) : Forward{};
    if (!forward.run) forward = device_forward(node);
    const bool varies = varying_.contains(node);
    const int count = node->type.count();
    std::vector<int> steps;
    bool together = varies;
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      steps.push_back(varying_.contains(underlying(node->inputs[i])) ? node->in(i).count() : 0);
      if (steps[i] != 0 && reads_shared(forward, i)) together = false;
    }
    const bool into_total =
        together && forward.sums_examples && total_of_.contains(node) && uses_left_[node] == 1;
    together = together && (into_total || !forward.sums_examples);

    Task task{together ? forward.run : one_at_a_time(forward, steps, count),
              {},
              into_total ? total_of_.at(node)
              : varies   ? reuse(count)
                         : allocate(count),
              allocate(forward.scratch_floats)};
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      const Value input = underlying(node->inputs[i]);
      task.in.push_back(together && !reads_shared(forward, i) ? for_each_example(input) : address_.at(input));
      if (--uses_left_[input] == 0 && varying_.contains(input) && !input->inputs.empty()) {
        spare_[input->type.count()].push_back(buffer_.at(input));
      }
    }
    if (!into_total) address_[node] = buffer_[node] = task.out;
    (varies ? plan_.each_ : plan_.shared_).push_back(std::move(task));
  }

  void add_output(const Value& node, size_t index) {
    if (index >= bindings_.totals.size()) return plan_.outputs_.push_back(for_each_example(node));
    if (!address_.contains(node)) return;
    const auto sum = [count = node->type.count()](const Batch& batch) {
      simd::add_rows(batch.in[0], batch.examples, count, 1, batch.out);
    };
    plan_.each_.push_back({sum, {for_each_example(node)}, bindings_.totals[index], nullptr});
  }

  Plan& plan_;
  const Bindings& bindings_;
  std::vector<Value> order_;
  std::set<Value> varying_;
  std::map<Value, int> uses_left_;
  std::map<Value, const float*> address_;
  std::map<Value, float*> buffer_, total_of_;
  std::map<int, std::vector<float*>> spare_;
};

Plan::Plan(const Graph& graph, int most_examples, const Bindings& bindings) {
  const Builder builder(*this, graph, most_examples, bindings);
  refresh();
}

void Plan::refresh() {
  for (const Task& task : shared_) task.run({1, task.in.data(), task.out, task.scratch, 0});
}

void Plan::run(int examples, uint64_t noise, bool allows_bfloat16) {
  for (const Task& task : each_)
    task.run({examples, task.in.data(), task.out, task.scratch, noise, allows_bfloat16});
}

}  // namespace motesmith
