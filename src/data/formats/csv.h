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
  char separator = ',';              // A space stands for any run of spaces and tabs.
  bool semicolon_ends_rows = false;  // A line's end still ends a row too.
};

// Reads delimited text one row at a time, and skips blank rows. Quoting follows RFC 4180, and any other quote
// is ordinary text.
class CsvRows {
 public:
  enum class Fault { none, open_quote, long_row };

  // `text` must outlive the object.
  CsvRows(std::string_view text, Dialect dialect);

  bool next();

  // The cells are unquoted and trimmed. They are valid until the next call of `next`.
  const std::vector<std::string_view>& cells() const { return cells_; }
  // Returns the number of cells, not counting empty ones at the end.
  int filled() const { return filled_; }
  int line() const { return line_; }
  size_t unread_bytes() const { return end_ - at_; }
  bool follows_blank() const { return follows_blank_; }
  // After `next` has returned false, this says what is wrong with the row that starts on `line`.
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

// Removes the first line from `text`, and returns it without its line end.
std::string_view take_line(std::string_view& text);

std::string_view trimmed(std::string_view cell);

}  // namespace motesmith
