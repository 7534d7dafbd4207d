#pragma once

#include <schema_generated.h>

#include "import/operand.h"

namespace motesmith::importer::tflite {

using schema::Code;

// Stands for an optional input that was left out.
inline constexpr int kAbsent = -1;

struct Operator {
  Code code;
  std::string name;  // The name is printable, whatever the file holds.
  std::vector<int> inputs, outputs;
  const schema::Operator* table;
};

// This reads the first graph of a file, once the file is verified. Every tensor index that it hands out is in
// range.
class ModelFile {
 public:
  explicit ModelFile(std::span<const std::byte> file);
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;

  const std::vector<int>& inputs() const { return inputs_; }
  const std::vector<int>& outputs() const { return outputs_; }
  const std::vector<Operator>& operators() const { return operators_; }

  bool is_constant(int tensor) const { return !data(tensor).empty() || is_empty(tensor); }
  // Returns the axes whose sizes the converter left open. The file says 1 for each, which is often untrue.
  std::vector<int> open_axes(int tensor) const;
  // Returns the tensor's type, shape and quantisation parameters, and a constant's numbers. float16 becomes
  // float32, and int64 becomes int32.
  Operand declared(int tensor) const;

 private:
  const schema::Tensor& table(int tensor) const { return *graph_->tensors()->Get(tensor); }
  std::span<const std::byte> data(int tensor) const;
  bool is_empty(int tensor) const;
  std::vector<int> indices(const flatbuffers::Vector<int>* list, int least) const;
  Operator read_operator(const schema::Operator& op) const;

  Bytes bytes_;  // The file is copied because FlatBuffers needs it aligned.
  const schema::Model* model_;
  const schema::Graph* graph_;
  std::vector<int> inputs_, outputs_;
  std::vector<Operator> operators_;
};

// Returns an empty list for a field that was left out. It copies bytes, because the verifier lets 8-byte
// values be unaligned.
template <class T>
std::vector<T> list_of(const flatbuffers::Vector<T>* list) {
  if (!list) return {};
  return from_bytes<T>(std::as_bytes(std::span(list->Data(), list->size() * sizeof(T))));
}

}  // namespace motesmith::importer::tflite
