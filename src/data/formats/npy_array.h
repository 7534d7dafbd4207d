#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace motesmith {

// The numbers of a NumPy .npy file, in any version, byte order and memory order, or of a .txt file as
// numpy.savetxt writes it.
class NpyArray {
 public:
  enum class Holding { numbers, numbers_or_text };

  // Throws an InputError unless the file is complete and holds at least one boolean, integer or real number.
  explicit NpyArray(const fs::path& path, Holding holding = Holding::numbers);

  const std::string& place() const { return place_; }
  const std::vector<int>& shape() const { return shape_; }  // There is at least one axis.
  // Returns text for a message, such as "the shape [7, 3]".
  std::string described() const;
  size_t size() const { return size_; }
  bool holds_reals() const { return kind_ == 'f'; }
  // The index is row-major, whatever the order in the file.
  double at(size_t index) const;
  bool holds_text() const { return kind_ == 'U' || kind_ == 'S'; }
  std::string text(size_t index) const;

  void move_axis_last(int axis);

 private:
  std::string_view find_header();
  void read_table(const fs::path& path);
  void parse_type(std::string_view type, Holding holding);
  void set_strides(bool fortran_order);
  std::string_view item(size_t index) const;
  void parse_shape(std::string_view text);
  [[noreturn]] void fail(const std::string& cause) const;

  std::string place_;
  std::string contents_;
  size_t data_start_ = 0;
  std::vector<int> shape_;
  size_t size_ = 1;
  char kind_ = 0;  // This is NumPy's type letter: b, i, u, f, U or S.
  int item_bytes_ = 0;
  bool big_endian_ = false;
  std::vector<size_t> strides_;  // The strides count items, not bytes.
  bool is_in_order_ = true;
};

}  // namespace motesmith
