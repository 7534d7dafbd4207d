#include "data/formats/read_ahead.h"

#include "base/file_trail.h"
#include "base/parallel.h"

namespace motesmith {
namespace {

// This many bytes of files are read ahead. A larger file is read alone, so that it needs no more memory.
constexpr uintmax_t kReadAheadBytes = 8 << 20;

// A file in an archive has no size here. It counts as large, since each thread would unpack the archive
// again.
uintmax_t bytes_on_disk(const std::vector<SourceFile>& files) {
  uintmax_t total = 0;
  for (const SourceFile& file : files) {
    std::error_code error;
    const uintmax_t bytes = fs::file_size(file.path, error);
    total += error ? kReadAheadBytes + 1 : bytes;
  }
  return total;
}

struct ReadAhead {
  Series series;
  std::set<fs::path> files;
  std::exception_ptr failure;
};

}  // namespace

void read_in_order(size_t count, const std::function<const std::vector<SourceFile>&(size_t)>& files_of,
                   const DataOptions& options, const ReadPlan& plan,
                   const std::function<void(size_t index, Series series)>& take) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    uintmax_t bytes = bytes_on_disk(files_of(end++));
    while (end < count && (bytes += bytes_on_disk(files_of(end))) <= kReadAheadBytes) ++end;
    if (end == first + 1) {
      take(first, read_series(files_of(first), options, plan));
      continue;
    }
    std::vector<ReadAhead> batch(end - first);
    in_parallel(static_cast<int>(batch.size()), options.cores, [&](int i) {
      const FileTrail trail;
      try {
        batch[i].series = read_series(files_of(first + i), options, plan);
      } catch (...) {
        batch[i].failure = std::current_exception();
      }
      batch[i].files = trail.files();
    });
    for (size_t i = 0; i < batch.size(); ++i) {
      if (batch[i].failure) std::rethrow_exception(batch[i].failure);
      std::ranges::for_each(batch[i].files, FileTrail::note);
      take(first + i, std::move(batch[i].series));
    }
  }
}

}  // namespace motesmith
