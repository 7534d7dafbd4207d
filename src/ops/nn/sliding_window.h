#pragma once

#include "ops/define.h"

// Convolutions and pools share these helpers for a window that slides over a signal or an image.
namespace motesmith::ops {

inline bool has_window(const Node& node) { return node.op->traits.reach == Reach::window; }
Attribute attribute_of(const WindowAxes& window_axes);
WindowAxes window_axes_of(const Node& node);
// Returns a copy of the node with another input, and other strides and padding.
Value with_window_axes(const Value& node, const Value& x, const WindowAxes& window_axes);
bool is_padded(const Node& node);

// Checks and returns the geometry of a node with a window, or of a dense layer.
ms_conv_t geometry_of(const Node& node);
Shape result_shape(const Node& node);
Place geometry_record(Lowering& to, const ms_conv_t& conv);

inline int pixels_of(const ms_conv_t& conv) { return conv.rows.out * conv.columns.out; }
inline int taps_of(const ms_conv_t& conv) { return conv.rows.taps * conv.columns.taps; }

// Returns how many values before its input a result must start, so that no input is overwritten while it is
// still needed. The kernel reads all that `pixels` outputs need before it writes them; with 0 it writes as it
// reads.
int lead_of(const ms_conv_t& conv, int pixels);

}  // namespace motesmith::ops
