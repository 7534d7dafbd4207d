#include "import/tflite/model_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/half_float.h"
#include "import/import_error.h"

namespace motesmith::importer::tflite {
namespace {

using schema::Type;

constexpr size_t kMostFileBytes = 64 << 20;
// The number of operators is limited because some walks of a graph are recursive.
constexpr size_t kMostOperators = 2000;
constexpr size_t kLongestList = 256;

template <class T>
size_t size_of(const flatbuffers::Vector<T>* list) {
  return list ? list->size() : 0;
}

std::vector<int> short_list(const flatbuffers::Vector<int>* list) {
  support(size_of(list) <= kLongestList, "a list of inputs, outputs or sizes is longer than 256");
  return list_of(list);
}

std::string name_of_code(Code code, const flatbuffers::String* custom_name) {
  if (code < Code::MIN || code > Code::MAX) return fmt::format("operator code {}", static_cast<int>(code));
  if (code != Code::CUSTOM || !custom_name) return schema::EnumNameCode(code);
  std::string name(custom_name->c_str(), std::min<size_t>(custom_name->size(), 60));
  std::ranges::replace_if(
      name, [](char c) { return c < ' ' || c > '~'; }, '?');
  return name + " (custom)";
}

Element element_of(Type type, bool constant) {
  if (type == Type::FLOAT32 || (type == Type::FLOAT16 && constant)) return Element::f32;
  if (type == Type::INT32 || type == Type::INT64) return Element::i32;
  if (type == Type::INT8) return Element::i8;
  if (type == Type::UINT8) return Element::u8;
  expect(type >= Type::MIN && type <= Type::MAX, "a tensor has an unknown type");
  throw ImportError(fmt::format("a tensor has the type {}", schema::EnumNameType(type)),
                    "Convert the model to int8 or float32.");
}

// A slice's "to the end" is the largest int64.
double saturated(int64_t number) {
  return static_cast<double>(std::clamp<int64_t>(number, INT32_MIN, INT32_MAX));
}

template <class T, class Convert = std::identity>
Numbers decode(std::span<const std::byte> data, size_t count, Convert convert = {}) {
  expect(data.size() == count * sizeof(T), "a constant's data does not match its shape");
  Numbers numbers(count);
  std::ranges::transform(from_bytes<T>(data), numbers.begin(), convert);
  return numbers;
}

Numbers numbers_in(std::span<const std::byte> data, Type type, size_t count) {
  if (type == Type::FLOAT32) return decode<float>(data, count);
  if (type == Type::FLOAT16) return decode<uint16_t>(data, count, half_to_float);
  if (type == Type::INT32) return decode<int32_t>(data, count);
  if (type == Type::INT64) return decode<int64_t>(data, count, saturated);
  return type == Type::INT8 ? decode<int8_t>(data, count) : decode<uint8_t>(data, count);
}

void read_quantization(const schema::QuantizationParameters* table, Operand& x) {
  support(table && size_of(table->scales()) > 0 && table->custom_kind() == 0, "an 8-bit tensor has no scale");
  const size_t count = table->scales()->size();
  if (count > 1) {
    x.scale_axis = table->axis();
    expect(x.numbers && x.scale_axis >= 0 && x.scale_axis < x.rank() && x.count() > 0 &&
               count == static_cast<size_t>(x.shape[x.scale_axis]),
           "a tensor's scales do not match its shape");
  }
  x.quantization.scales = list_of(table->scales());
  // A filter of zeros may have the scale 0.
  for (const float scale : x.quantization.scales)
    expect(scale >= (count > 1 ? 0 : 1e-30F) && scale <= 1e30F, "a tensor's scale is not a usable number");

  expect(size_of(table->zero_points()) <= count, "a tensor has more zero points than scales");
  const int lowest = x.element == Element::i8 ? -128 : 0;
  for (const int64_t zero : list_of(table->zero_points())) {
    expect(zero >= lowest && zero <= lowest + 255, "a tensor's zero point is out of range");
    support(count == 1 || zero == 0, "weights have a zero point other than 0");
    x.quantization.zero_point = static_cast<int>(zero);
  }
}

}  // namespace

ModelFile::ModelFile(std::span<const std::byte> file) {
  support(file.size() <= kMostFileBytes, "the file is larger than 64 MiB");
  bytes_.assign(file.begin(), file.end());
  if (bytes_.size() < 8 || !schema::ModelBufferHasIdentifier(bytes_.data()))
    throw ImportError("this is not a TFLite model", "Give the .tflite file that the converter wrote.");
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(bytes_.data()), bytes_.size());
  expect(schema::VerifyModelBuffer(verifier), "the file's structure is broken");

  model_ = schema::GetModel(bytes_.data());
  support(model_->version() == 3, "the file's format version is not 3");
  expect(size_of(model_->graphs()) > 0, "the file has no graph");
  graph_ = model_->graphs()->Get(0);
  inputs_ = indices(graph_->inputs(), 0);
  outputs_ = indices(graph_->outputs(), 0);
  expect(!inputs_.empty() && !outputs_.empty(), "the model lacks an input or an output");
  support(size_of(graph_->operators()) <= kMostOperators, "the model has more than 2000 operators");
  for (size_t i = 0; i < size_of(graph_->operators()); ++i)
    operators_.push_back(read_operator(*graph_->operators()->Get(i)));
}

std::vector<int> ModelFile::indices(const flatbuffers::Vector<int>* list, int least) const {
  std::vector<int> tensors = short_list(list);
  for (const int tensor : tensors) {
    expect(tensor >= least && tensor < static_cast<int>(size_of(graph_->tensors())),
           "a tensor's index is out of range");
  }
  return tensors;
}

Operator ModelFile::read_operator(const schema::Operator& op) const {
  expect(op.code_index() < size_of(model_->codes()), "an operator's code is out of range");
  const schema::OperatorCode& entry = *model_->codes()->Get(op.code_index());
  const Code code = std::max(entry.code(), static_cast<Code>(entry.short_code()));
  return {code, name_of_code(code, entry.custom_name()), indices(op.inputs(), kAbsent),
          indices(op.outputs(), 0), &op};
}

std::span<const std::byte> ModelFile::data(int tensor) const {
  const uint32_t index = table(tensor).buffer();
  if (index == 0) return {};
  expect(index < size_of(model_->buffers()), "a buffer's index is out of range");
  const schema::Buffer& buffer = *model_->buffers()->Get(index);
  if (size_of(buffer.data()) > 0)
    return std::as_bytes(std::span(buffer.data()->Data(), buffer.data()->size()));
  if (buffer.offset() <= 1) return {};
  expect(buffer.offset() <= bytes_.size() && buffer.size() <= bytes_.size() - buffer.offset(),
         "a constant lies past the end of the file");
  return std::span(bytes_).subspan(buffer.offset(), buffer.size());
}

bool ModelFile::is_empty(int tensor) const {
  return std::ranges::count(short_list(table(tensor).shape()), 0) > 0;
}

std::vector<int> ModelFile::open_axes(int tensor) const {
  const std::vector<int> signature = short_list(table(tensor).signature());
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(signature); ++axis) {
    if (signature[axis] < 0) axes.push_back(axis);
  }
  return axes;
}

Operand ModelFile::declared(int tensor) const {
  const schema::Tensor& entry = table(tensor);
  support(!entry.is_variable(), "a tensor keeps state between calls");
  support(!entry.sparsity(), "a tensor is stored in a sparse form");
  Operand x{element_of(entry.type(), is_constant(tensor)), short_list(entry.shape())};
  const int count = x.count();
  if (is_constant(tensor)) x = x.with_numbers(numbers_in(data(tensor), entry.type(), count));
  if (bytes_of(x.element) == 1) read_quantization(entry.quantization(), x);
  return x;
}

}  // namespace motesmith::importer::tflite
