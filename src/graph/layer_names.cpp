#include "graph/layer_names.h"

#include "graph/op.h"

namespace motesmith {

std::map<const Node*, std::string> layers_of(const std::vector<Value>& order, const std::string& outer) {
  std::map<const Node*, std::string> layers;
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    std::string& layer = layers[node->get()];
    if (!(*node)->name.empty()) layer = (*node)->name;
    if (layer.empty()) layer = outer.empty() ? (*node)->op->name : outer;
    for (const Value& input : (*node)->inputs) layers[input.get()] = layer;
  }
  return layers;
}

}  // namespace motesmith
