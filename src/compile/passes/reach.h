#pragma once

#include <climits>
#include <optional>

#include "graph/graph.h"

// These let a pass compute only some rows of a value. The rows of a signal are its time steps.
namespace motesmith {

struct RowRange {
  int first = INT_MAX, end = INT_MIN;

  bool is_empty() const { return first >= end; }
  int count() const { return end - first; }
  RowRange within(RowRange bounds) const {
    return {std::max(first, bounds.first), std::min(end, bounds.end)};
  }
  // Grows to cover `other` too.
  void add(RowRange other) {
    if (!other.is_empty()) *this = {std::min(first, other.first), std::max(end, other.end)};
  }
};

inline RowRange rows_of(const Value& value) { return {0, value->type.shape[0]}; }

// Row r of a result reads `span` rows of each input that is not a constant, from r * step - before.
struct RowReach {
  int span = 1, step = 1, before = 0;

  // Returns the rows that these rows of the result read, including any padding.
  RowRange read_by(RowRange rows) const {
    return {rows.first * step - before, (rows.end - 1) * step - before + span};
  }
};

// Returns nothing if a row of the node's result may depend on every row of an input.
std::optional<RowReach> reach_of(const Value& node);

// Builds the node again, to give only `rows`. `part_of` gives rows of one of its inputs. Throws a GraphError
// if the rows read nothing but padding.
Value on_rows(const Value& node, RowRange rows,
              const std::function<Value(size_t input, RowRange rows)>& part_of);

}  // namespace motesmith
