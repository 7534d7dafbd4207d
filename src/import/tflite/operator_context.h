#pragma once

#include <map>

#include "import/import_error.h"
#include "import/tflite/model_file.h"

namespace motesmith::importer::tflite {

// This holds what is known of a file's tensors, as its operators are imported in order.
class Tensors {
 public:
  explicit Tensors(const ModelFile& file) : file_(file) {}

  const ModelFile& file() const { return file_; }
  const Operand& read(int tensor);
  void write(int tensor, Operand operand, const Operator* writer);
  // Returns the operator that wrote the tensor, or null for an input or a constant.
  const Operator* writer(int tensor) const;
  // Bounds the time and memory that a small file can claim by using one large constant many times.
  void spend(int64_t numbers);

 private:
  const ModelFile& file_;
  std::map<int, Operand> operands_;
  std::map<int, const Operator*> writers_;
  int64_t spent_ = 0;
};

// An importer function gets this for each output of an operator.
struct OperatorContext {
  Tensors& tensors;
  const Operator& op;
  int output = 0;

  bool has(int input) const { return input < std::ssize(op.inputs) && op.inputs[input] != kAbsent; }
  // Only weights may have several scales.
  const Operand& weights(int input) const;
  const Operand& in(int input) const;
  // Returns an input that must be float32 or int8, like the result.
  const Operand& real(int input) const;
  std::vector<int> integers(int input) const;
  int integer(int input) const;
  // Returns the result as the file declares it. The declared shape may be wrong.
  Operand declared() const { return tensors.file().declared(op.outputs[output]); }

  // Options that were left out have their defaults.
  template <class Options>
  const Options& options() const {
    alignas(4) static constexpr uint8_t kNoFields[] = {4, 0, 4, 0, 4, 0, 0, 0};
    const Options* given = op.table->options_as<Options>();
    return given ? *given : *reinterpret_cast<const Options*>(kNoFields + 4);
  }

  // Gives `y` the declared result's quantisation parameters without changing its bytes. TFLite Micro never
  // rescales in operators that only move or compare bytes.
  Operand relabelled(Operand y) const;
  Operand activated(const Operand& y, schema::Activation activation) const;
};

// Returns the bounds that an activation puts on `y`. They are quantised values if `y` is int8.
std::pair<float, float> bounds_of(schema::Activation activation, const Operand& y);

// Refuses a requantisation factor that would shift a sum out of its 32 bits.
inline void check_factor(double factor) {
  support(factor < 0x1p30, "its output's scale is far too small for its input's");
}

}  // namespace motesmith::importer::tflite
