#include "data/formats/csv.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace motesmith {
namespace {

// Python's csv module on Windows ends lines with two carriage returns.
size_t line_end_length(std::string_view text) {
  if (text.starts_with('\n')) return 1;
  return text.starts_with("\r\n") ? 2 : text.starts_with("\r\r\n") ? 3 : text.starts_with('\r') ? 1 : 0;
}

bool is_visible(char letter) { return letter > ' ' && letter < 0x7F; }

constexpr uint64_t kEachByte = 0x0101010101010101;

// Sets the top bit of the first byte that is below `bound`. It may also set that of later bytes.
uint64_t bytes_below(uint64_t bytes, uint8_t bound) {
  return (bytes - kEachByte * bound) & ~bytes & kEachByte * 0x80;
}

}  // namespace

// Spreadsheets and web pages pad with no-break spaces, and pad inside quotes too.
std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (size_t before = 0; before != cell.size();) {
    before = cell.size();
    if (cell.starts_with(' ') || cell.starts_with('\t')) cell.remove_prefix(1);
    if (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
    if (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
    if (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  }
  return cell;
}

std::string_view take_line(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(line_end_length(text));
  return line;
}

CsvRows::CsvRows(std::string_view text, Dialect dialect)
    : at_(text.begin()), end_(text.end()), separator_(dialect.separator) {
  roles_[' '] = roles_['\t'] = separator_ == ' ' ? kSeparator : kPadding;
  roles_[static_cast<unsigned char>(dialect.separator)] = kSeparator;
  roles_['\n'] = roles_['\r'] = kRowEnd;
  if (dialect.semicolon_ends_rows) roles_[';'] = kRowEnd;
}

bool CsvRows::next() {
  follows_blank_ = false;
  while (at_ != end_ && fault_ == Fault::none) {
    read_row();
    if (filled_ > 0) return fault_ == Fault::none;
    follows_blank_ = true;
  }
  return false;
}

// Scans eight bytes at a time, since a loop over a short cell's characters is mispredicted at its end.
inline const char* CsvRows::cell_end(const char* at, const char* limit) const {
  for (uint64_t bytes = 0; std::endian::native == std::endian::little && limit - at >= 8;) {
    std::memcpy(&bytes, at, sizeof bytes);
    const uint64_t marks = bytes_below(bytes, '\r' + 1) | bytes_below(bytes ^ kEachByte * separator_, 1) |
                           bytes_below(bytes ^ kEachByte * ';', 1);
    at += std::countr_zero(marks) / 8;
    if (marks != 0) break;
  }
  while (at != limit && role_of(*at) < kSeparator) ++at;
  return at;
}

void CsvRows::read_row() {
  cells_.clear();
  if (!unquoted_.empty()) unquoted_.clear();
  filled_ = 0;
  line_ = lines_read_ + 1;
  const char* limit = at_ + std::min<size_t>(end_ - at_, kLongestRowBytes);
  for (const char* at = at_;; ++at) {
    while (at != limit && role_of(*at) == kPadding) ++at;
    const char* start = at;
    std::string_view cell;
    if (at != limit && *at == '"') {
      at_ = at;
      cell = trimmed(read_quoted(limit));
      at = at_;
    } else {
      at = cell_end(at, limit);
      cell = {start, at};
      if (at != start && !(is_visible(*start) && is_visible(at[-1]))) cell = trimmed(cell);
    }
    if (!cell.empty() || separator_ != ' ') cells_.emplace_back(cell.data(), cell.size());
    if (!cell.empty()) filled_ = static_cast<int>(cells_.size());
    at_ = at;
    if (at == limit || role_of(*at) == kRowEnd) break;
  }
  if (at_ == end_ || pass_line_end() || fault_ != Fault::none) return;
  if (at_ == limit) fault_ = Fault::long_row;
  for (++at_; at_ != end_ && role_of(*at_) == kPadding;) ++at_;
  pass_line_end();
}

// Reads from an opening quote to the end of its cell.
std::string_view CsvRows::read_quoted(const char* limit) {
  std::string& cell = unquoted_.emplace_back();
  for (++at_; at_ < limit;) {
    if (pass_line_end()) {
      cell += '\n';
      continue;
    }
    const char letter = *at_++;
    if (letter == '"' && at_ != limit && *at_ == '"') {
      ++at_;
    } else if (letter == '"') {
      const char* after = std::find_if(at_, limit, [&](char next) { return role_of(next) != kPadding; });
      if (after == limit || role_of(*after) >= kSeparator) {
        at_ = after;
        return cell;
      }
    }
    cell += letter;
  }
  at_ = limit;
  fault_ = Fault::open_quote;
  return cell;
}

bool CsvRows::pass_line_end() {
  const size_t length = line_end_length({at_, end_});
  at_ += length;
  lines_read_ += length > 0;
  return length > 0;
}

}  // namespace motesmith
