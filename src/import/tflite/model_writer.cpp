#include "import/tflite/model_writer.h"

#include <algorithm>

namespace motesmith::importer::tflite {

// Buffer 0 stands for "no data".
ModelWriter::ModelWriter() { buffers_.push_back(schema::CreateBuffer(builder_)); }

int ModelWriter::add_tensor(const TensorType& type, const std::string& name, const Bytes& data,
                            int scale_axis) {
  if (!data.empty()) {
    // Kernels read constants in place.
    builder_.ForceVectorAlignment(data.size(), 1, 16);
    buffers_.push_back(schema::CreateBuffer(builder_, builder_.CreateVector(from_bytes<uint8_t>(data))));
  }
  const std::vector<float>& scales = type.quantization.scales;
  const std::vector<int64_t> zero_points(scales.size(), type.quantization.zero_point);
  const auto quantization = scales.empty() ? 0
                                           : schema::CreateQuantizationParametersDirect(
                                                 builder_, &scales, &zero_points, 0, scale_axis);
  tensors_.push_back(schema::CreateTensorDirect(
      builder_, &type.shape, type.element == Element::i8 ? schema::Type::INT8 : schema::Type::INT32,
      data.empty() ? 0 : buffers_.size() - 1, name.c_str(), quantization));
  return static_cast<int>(tensors_.size()) - 1;
}

int ModelWriter::add_operator(schema::Code code, const std::vector<int>& inputs, const TensorType& result,
                              const std::string& name, Options options) {
  const auto index = std::ranges::find(codes_, code) - codes_.begin();
  if (index == std::ssize(codes_)) codes_.push_back(code);
  const std::vector<int> outputs{add_tensor(result, name)};
  operators_.push_back(
      schema::CreateOperatorDirect(builder_, index, &inputs, &outputs, options.kind, options.table));
  return outputs[0];
}

Bytes ModelWriter::finish(int input, int output) {
  std::vector<flatbuffers::Offset<schema::OperatorCode>> codes(codes_.size());
  std::ranges::transform(codes_, codes.begin(), [&](schema::Code code) {
    return schema::CreateOperatorCode(builder_, static_cast<int8_t>(code), 0, 1, code);
  });
  const std::vector<int> inputs{input}, outputs{output};
  const std::vector graphs{schema::CreateGraphDirect(builder_, &tensors_, &inputs, &outputs, &operators_)};
  schema::FinishModelBuffer(builder_,
                            schema::CreateModelDirect(builder_, 3, &codes, &graphs, "Motesmith", &buffers_));
  return to_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()));
}

}  // namespace motesmith::importer::tflite
