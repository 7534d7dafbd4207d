#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/files.h"

struct sqlite3;

namespace motesmith {

// An SQLite file. Every failure is an InputError that names it.
class Database {
 public:
  using Cell = std::variant<std::monostate, int64_t, double, std::string, Bytes>;
  using Row = std::vector<Cell>;

  explicit Database(const fs::path& path);

  // One statement, with `values` bound to its question marks.
  std::vector<Row> query(const std::string& sql, const Row& values = {}) const;

  // All of `work`'s statements take effect, or none.
  template <class Work>
  void transaction(const Work& work) {
    query("BEGIN IMMEDIATE");
    try {
      work();
    } catch (...) {
      roll_back();
      throw;
    }
    query("COMMIT");
  }

  // The file's first bytes, with zeros past its end. A query could change the file, by recovering its log.
  std::string header() const;

  const std::string& place() const { return place_; }

 private:
  void check(int status) const;
  void roll_back();

  std::string place_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace motesmith
