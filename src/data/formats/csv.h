#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

inline constexpr size_t kLongestRowBytes = 4 << 20;

struct Dialect {
  char separator = ',';              // a space stands for any run of spaces and tabs
  bool semicolon_ends_rows = false;  // as well as a line's end
};

// The rows of delimited text, one at a time, with their line numbers. Blank rows are passed over. Quoting
// follows RFC 4180, and a quote that it does not explain is text.
class CsvRows {
 public:
  enum class Fault { none, open_quote, long_row };

  // `text` must outlive the object.
  CsvRows(std::string_view text, Dialect dialect);

  bool next();

  // Unquoted and trimmed. They last until the next row.
  const std::vector<std::string_view>& cells() const { return cells_; }
  // The number of cells up to the last that is not empty.
  int filled() const { return filled_; }
  int line() const { return line_; }
  size_t unread_bytes() const { return end_ - at_; }
  bool follows_blank() const { return follows_blank_; }
  // Once `next` has failed: what is wrong with the row that starts on `line`.
  Fault fault() const { return fault_; }

 private:
  enum Role : char { kText, kPadding, kSeparator, kRowEnd };

  Role role_of(char letter) const { return roles_[static_cast<unsigned char>(letter)]; }
  void read_row();
  const char* cell_end(const char* at, const char* limit) const;
  std::string_view read_quoted(const char* limit);
  bool pass_line_end();

  std::array<Role, 256> roles_{};
  const char *at_, *end_;
  uint8_t separator_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
  int filled_ = 0;
  int line_ = 0;
  int lines_read_ = 0;
  bool follows_blank_ = false;
  Fault fault_ = Fault::none;
};

// The first line, which is taken from `text` with its end.
std::string_view take_line(std::string_view& text);

std::string_view trimmed(std::string_view cell);

}  // namespace motesmith
