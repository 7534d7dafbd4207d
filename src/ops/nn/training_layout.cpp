#include "ops/nn/training_layout.h"

namespace motesmith::ops {
namespace {

int padded_length(const ms_axis_t& axis) {
  return std::max((axis.out - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1, axis.pad + axis.in);
}

// Along one axis, input `phase + i * stride` gets a tap's part from the result at `i + offset`.
struct Source {
  int tap, offset;
};

std::vector<Source> sources_of(const ms_axis_t& axis, int phase) {
  std::vector<Source> sources;
  for (int tap = 0; tap < axis.taps; ++tap) {
    const int start = phase + axis.pad - tap * axis.dilation;
    if (start % axis.stride == 0) sources.push_back({tap, start / axis.stride});
  }
  return sources;
}

int zeros_before(const ms_axis_t& axis) {
  return std::max((axis.taps - 1) * axis.dilation - axis.pad, 0) / axis.stride;
}

int spread_length(const ms_axis_t& axis) {
  return zeros_before(axis) + std::max(axis.out, (axis.in - 1 + axis.pad) / axis.stride + 1);
}

int in_phase(const ms_axis_t& axis, int phase) { return (axis.in - phase + axis.stride - 1) / axis.stride; }

}  // namespace

ms_conv_t with_long_runs(ms_conv_t conv) {
  if (conv.columns.in == 1 && conv.columns.out == 1 && conv.columns.taps == 1)
    std::swap(conv.rows, conv.columns);
  return conv;
}

ForwardLayout forward_layout(const ms_conv_t& conv, int tap_weights) {
  const ms_axis_t &down = conv.rows, &across = conv.columns;
  const PaddedImage padded_image{
      down.in, across.in, conv.ins, down.pad, across.pad, padded_length(down), padded_length(across)};
  MatrixLayout layout{.lines = down.out,
                      .rows = across.out,
                      .columns = conv.outs,
                      .a_line = down.stride * padded_image.width * conv.ins,
                      .a_row = across.stride * conv.ins,
                      .c_line = across.out * conv.outs,
                      .c_row = conv.outs,
                      .terms = {}};
  for (int tap = 0; tap < taps_of(conv); ++tap) {
    const int pixel =
        tap / across.taps * down.dilation * padded_image.width + tap % across.taps * across.dilation;
    layout.terms.push_back({pixel * conv.ins, tap * tap_weights});
  }
  return {padded_image, layout};
}

BackwardLayout backward_layout(const ms_conv_t& conv, int tap_weights) {
  const ms_axis_t &down = conv.rows, &across = conv.columns;
  BackwardLayout backward{{down.out, across.out, conv.outs, zeros_before(down), zeros_before(across),
                           spread_length(down), spread_length(across)}};
  const PaddedImage& padded_image = backward.padded_image;
  for (int row = 0; row < std::min(down.stride, down.in); ++row) {
    for (int column = 0; column < std::min(across.stride, across.in); ++column) {
      MatrixLayout layout{.lines = in_phase(down, row),
                          .rows = in_phase(across, column),
                          .columns = conv.ins,
                          .a_line = padded_image.width * conv.outs,
                          .a_row = conv.outs,
                          .c_line = down.stride * across.in * conv.ins,
                          .c_row = across.stride * conv.ins,
                          .terms = {}};
      for (const Source& above : sources_of(down, row)) {
        for (const Source& beside : sources_of(across, column)) {
          const int pixel =
              (padded_image.top + above.offset) * padded_image.width + padded_image.left + beside.offset;
          layout.terms.push_back({pixel * conv.outs, (above.tap * across.taps + beside.tap) * tap_weights});
        }
      }
      backward.phases.push_back({(row * across.in + column) * conv.ins, layout});
    }
  }
  return backward;
}

Gemm::Description product_of(const PaddedImage& image, const MatrixLayout& layout, int depth,
                             int result_floats) {
  const Gemm::Offsets line = repeated({{}}, layout.rows, {layout.a_row, layout.c_row});
  Gemm::Description product{.rows = repeated(line, layout.lines, {layout.a_line, layout.c_line}),
                            .columns = layout.columns,
                            .a = image,
                            .example_floats = result_floats};
  for (const MatrixLayout::Term& term : layout.terms)
    std::ranges::copy(repeated({{term.a, term.b}}, depth, {1, layout.columns}),
                      std::back_inserter(product.steps));
  return product;
}

MatrixLayout along_longer_axis(MatrixLayout layout) {
  if (layout.lines <= layout.rows) return layout;
  std::swap(layout.lines, layout.rows);
  std::swap(layout.a_line, layout.a_row);
  std::swap(layout.c_line, layout.c_row);
  return layout;
}

std::optional<simd::Stencil3x3> stencil_3x3_of(const ms_conv_t& conv) {
  for (const ms_axis_t& axis : {conv.rows, conv.columns}) {
    if (axis.taps != 3 || axis.stride != 1 || axis.dilation != 1 || axis.pad > 2 ||
        axis.out > axis.in + axis.pad)
      return std::nullopt;
  }
  return simd::Stencil3x3{{conv.rows.in, conv.rows.out, conv.rows.pad},
                          {conv.columns.in, conv.columns.out, conv.columns.pad},
                          conv.outs};
}

Attribute attribute_of(const ms_conv_t& conv) { return from_bytes<int>(to_bytes(std::array{conv})); }

ms_conv_t stored_geometry(const Node& node) {
  const std::vector<int>& fields = node.list("conv");
  node.require(fields.size() * sizeof(int) == sizeof(ms_conv_t), "its geometry is incomplete");
  return from_bytes<ms_conv_t>(to_bytes(fields))[0];
}

}  // namespace motesmith::ops
