#include "graph/verify.h"
#include "ops/define.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

TensorType reshape_type(const Node& node) {
  TensorType type = node.in(0).with_shape(node.list("shape"));
  node.require(is_sound(type.shape) && type.count() == node.in(0).count(), "the count of values changes");
  return type;
}

TensorType slice_type(const Node& node) {
  TensorType type = node.in(0);
  node.require(node.integer("first") >= 0 && node.integer("count") <= type.shape[0] - node.integer("first"),
               "the rows are out of range");
  type.shape[0] = node.integer("count");
  return type;
}

Values slice_gradient(const Value& y, const Value& dy) {
  const int before = y->integer("first") * y->in(0).row().count();
  const int after = y->in(0).count() - before - y->type.count();
  Values parts{flatten(dy)};
  if (before > 0) parts.insert(parts.begin(), zeros({before}));
  if (after > 0) parts.push_back(zeros({after}));
  return {reshape(concat(parts), y->in(0).shape)};
}

TensorType concat_type(const Node& node) {
  node.require(!node.inputs.empty(), "needs a part");
  TensorType type = node.in(0);
  int channels = 0;
  for (const Value& part : node.inputs) {
    type.shape.back() = part->type.channels();
    node.require(part->type == type, "the parts differ in more than their last axis");
    channels += type.channels();
  }
  type.shape.back() = channels;
  return type;
}

void lower_concat(const Node& node, Lowering& to) {
  const int rows = node.type.rows();
  const auto copy_parts = [&](const auto& row_of) {
    Place out = row_of(to.out(), node.type.bytes() / rows);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const int bytes = node.in(i).bytes() / rows;
      to.copy(out, row_of(to.in(i), bytes), bytes);
      out = out + bytes;
    }
  };
  if (rows == 1) return copy_parts([](const Place& place, int) { return place; });
  to.loop(rows, [&](int loop) {
    copy_parts([&](const Place& place, int bytes) { return walking(place, loop, bytes); });
  });
}

Values concat_gradient(const Value& y, const Value& dy) {
  const Value columns = transpose(reshape(dy, {y->type.rows(), y->type.channels()}));
  Values gradients;
  int first = 0;
  for (const Value& part : y->inputs) {
    gradients.push_back(
        reshape(transpose(slice_rows(columns, first, part->type.channels())), part->type.shape));
    first += part->type.channels();
  }
  return gradients;
}

Forward slice_forward(const Node& node) {
  return {[whole = node.in(0).count(), count = node.type.count(),
           first = node.integer("first") * node.in(0).row().count()](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i)
      std::copy_n(batch.in[0] + i * whole + first, count, batch.out + i * count);
  }};
}

Forward concat_forward(const Node& node) {
  std::vector<int> widths;
  for (const Value& part : node.inputs) widths.push_back(part->type.channels());
  return {[widths, rows = node.type.rows()](const Batch& batch) {
    float* out = batch.out;
    for (int row = 0; row < batch.examples * rows; ++row) {
      for (size_t i = 0; i < widths.size(); ++i)
        out = std::copy_n(batch.in[i] + row * widths[i], widths[i], out);
    }
  }};
}

TensorType transpose_type(const Node& node) {
  Shape shape = float_input(node).shape;
  node.require(shape.size() >= 2, "needs two axes");
  std::swap(shape.end()[-1], shape.end()[-2]);
  return floats(shape);
}

void lower_transpose(const Node& node, Lowering& to) {
  const int rows = node.type.channels(), columns = node.in(0).channels(), bytes = rows * columns * 4;
  to.loop(node.type.bytes() / bytes, [&](int loop) {
    to.call(KERNEL(ms_transpose_f32)(walking(to.in(0), loop, bytes), rows, columns,
                                     walking(to.out(), loop, bytes)));
  });
}

Forward transpose_forward(const Node& node) {
  return {[rows = node.type.channels(), columns = node.in(0).channels(),
           count = node.type.count()](const Batch& batch) {
    for (int at = 0; at < batch.examples * count; at += rows * columns) {
      simd::transpose(batch.in[0] + at, rows, columns, batch.out + at);
    }
  }};
}

}  // namespace

extern const Op kReshape{
    .name = "reshape",
    .inputs = 1,
    .type = reshape_type,
    .lower = [](const Node&, Lowering& to) { to.alias(to.in(0)); },
    .gradient = [](const Value& y, const Value& dy) { return Values{reshape(dy, y->in(0).shape)}; },
    .to_int8 = same_in_int8,
    .traits = {.keeps_channels = true, .keeps_bounds = true, .is_view = true},
};

extern const Op kSliceRows{
    .name = "slice_rows",
    .inputs = 1,
    .type = slice_type,
    .lower = [](const Node& node,
                Lowering& to) { to.alias(to.in(0) + node.integer("first") * node.in(0).row().bytes()); },
    .forward = slice_forward,
    .gradient = slice_gradient,
    .to_int8 = same_in_int8,
    .work = [](const Node&) { return int64_t{0}; },
    .traits = {.is_slice = true},
};

extern const Op kConcat{.name = "concat",
                        .inputs = kAnyInputs,
                        .type = concat_type,
                        .lower = lower_concat,
                        .forward = concat_forward,
                        .gradient = concat_gradient,
                        .traits = {.reach = Reach::same_row, .cost = CostClass::copy}};

extern const Op kTranspose{
    .name = "transpose",
    .inputs = 1,
    .type = transpose_type,
    .lower = lower_transpose,
    .forward = transpose_forward,
    .gradient = [](const Value&, const Value& dy) { return Values{transpose(dy)}; },
};

Value reshape(const Value& x, Shape shape) {
  return shape == x->type.shape ? x : make({&kReshape, {x}, {{"shape", std::move(shape)}}});
}

Value flatten(const Value& x) { return reshape(x, {x->type.count()}); }

Value slice_rows(const Value& x, int first, int count) {
  return make({&kSliceRows, {x}, {{"first", first}, {"count", count}}});
}

Value concat(std::vector<Value> parts) { return make({&kConcat, std::move(parts)}); }

Value transpose(const Value& x) {
  const Shape& shape = x->type.shape;
  const bool moves_nothing = shape.size() == 2 && std::ranges::min(shape) == 1;
  return moves_nothing ? reshape(x, {shape[1], shape[0]}) : make({&kTranspose, {x}});
}

}  // namespace motesmith::ops
