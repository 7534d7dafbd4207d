#include "study/database.h"

#include <sqlite3.h>

#include "base/error.h"

namespace motesmith {
namespace {

constexpr int kBusyWaitMs = 30'000, kHeaderBytes = 100;

int bind(sqlite3_stmt* statement, int index, const Database::Cell& cell) {
  if (const auto* integer = std::get_if<int64_t>(&cell))
    return sqlite3_bind_int64(statement, index, *integer);
  if (const auto* real = std::get_if<double>(&cell)) return sqlite3_bind_double(statement, index, *real);
  if (const auto* text = std::get_if<std::string>(&cell)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Bytes>(&cell))
    return sqlite3_bind_blob64(statement, index, blob->data(), blob->size(), nullptr);
  return sqlite3_bind_null(statement, index);
}

Database::Cell column(sqlite3_stmt* statement, int index) {
  const int type = sqlite3_column_type(statement, index);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return int64_t{sqlite3_column_int64(statement, index)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, index);
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement, index));
  const std::string text(start, start + sqlite3_column_bytes(statement, index));
  return type == SQLITE_TEXT ? Database::Cell(text) : Database::Cell(to_bytes(text));
}

}  // namespace

Database::Database(const fs::path& path) : place_(path.string()), connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  // An absolute path cannot be taken for a "file:" address.
  const int status = sqlite3_open(fs::absolute(path).c_str(), &connection);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, kBusyWaitMs);
}

std::vector<Database::Row> Database::query(const std::string& sql, const Row& values) const {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int i = 0; i < std::ssize(values); ++i) check(bind(statement, i + 1, values[i]));
  std::vector<Row> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int i = 0; i < sqlite3_column_count(statement); ++i) row.push_back(column(statement, i));
  }
  check(status);
  return rows;
}

// It reads through SQLite's own descriptor, since closing another one would drop this process's locks on the
// file.
std::string Database::header() const {
  std::string bytes(kHeaderBytes, '\0');
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  if (file->pMethods) file->pMethods->xRead(file, bytes.data(), kHeaderBytes, 0);
  return bytes;
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  const bool is_damaged = status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_ERROR;
  throw InputError(
      place_, sqlite3_errmsg(connection_.get()),
      is_damaged
          ? "This is not a whole study. Restore it from a copy, or search into another folder."
          : "Check that the folder is writable and that its disk has room. The same command then goes on.");
}

void Database::roll_back() { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

}  // namespace motesmith
