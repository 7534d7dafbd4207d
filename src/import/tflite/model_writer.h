#pragma once

#include <schema_generated.h>

#include "graph/tensor.h"

namespace motesmith::importer::tflite {

// Collects a file's tensors and operators. Shapes and layouts are the file's own.
class ModelWriter {
 public:
  struct Options {
    schema::Options kind;
    flatbuffers::Offset<void> table;

    Options() : kind(schema::Options::NONE) {}
    template <class Table>
    Options(flatbuffers::Offset<Table> made)
        : kind(schema::OptionsTraits<Table>::enum_value), table(made.Union()) {}
  };

  ModelWriter();

  // Callers need the builder to make an operator's options.
  flatbuffers::FlatBufferBuilder& builder() { return builder_; }
  // These return a tensor's index.
  int add_tensor(const TensorType& type, const std::string& name, const Bytes& data = {}, int scale_axis = 0);
  int add_operator(schema::Code code, const std::vector<int>& inputs, const TensorType& result,
                   const std::string& name, Options options = {});
  Bytes finish(int input, int output);

 private:
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<schema::Code> codes_;
  std::vector<flatbuffers::Offset<schema::Buffer>> buffers_;
  std::vector<flatbuffers::Offset<schema::Tensor>> tensors_;
  std::vector<flatbuffers::Offset<schema::Operator>> operators_;
};

}  // namespace motesmith::importer::tflite
