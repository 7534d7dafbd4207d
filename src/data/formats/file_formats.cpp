#include "data/formats/file_formats.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/readers.h"
#include "data/io/archive.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

Series read_text_series(const ReadRequest& request) {
  if (holds_archive_cases(request)) return read_ts_series(request);
  std::optional<Series> windows = read_window_rows(request);
  return windows ? *std::move(windows) : read_csv_series(request);
}

const std::vector<FileFormat>& formats() {
  using enum FileFormat::Holds;
  const auto by_pandas = [](const std::string& table) {
    return "In Python: " + table + R"(.to_csv("take.csv", index=False))";
  };
  static const std::vector<FileFormat> all{
      {{".csv", ".tsv", ".txt"}, numbers, read_text_series},
      {{".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff"}, sound, read_sound_series},
      {{".png", ".jpg", ".jpeg", ".bmp"}, pictures, read_image_series},
      {.extensions = {".npy"}, .holds = numbers, .read = read_npy_series, .signature = "\x93NUMPY"},
      {{".mat"}, numbers, read_matlab_series},
      {{".json", ".cbor", ".jsonl"}, numbers, read_json_series},
      {{".ts"}, numbers, read_ts_series},
      {{".h5", ".hdf5"},
       numbers,
       nullptr,
       "HDF5",
       R"(In Python: numpy.save("take.npy", h5py.File("take.h5")["NAME"]))"},
      {{".bin", ".raw"},
       numbers,
       nullptr,
       "Raw binary",
       R"(In Python: numpy.save("take.npy", numpy.fromfile("take.bin", TYPE).reshape(-1, CHANNELS)))"},
      {{".pkl"}, numbers, nullptr, "Pickle", by_pandas(R"(pandas.read_pickle("take.pkl"))")},
      {{".parquet"}, numbers, nullptr, "Parquet", by_pandas(R"(pandas.read_parquet("take.parquet"))")},
      {{".xlsx"}, numbers, nullptr, "Excel", by_pandas(R"(pandas.read_excel("take.xlsx"))")},
      // Some loggers give their text this extension, so that a spreadsheet opens it.
      {{".xls"},
       numbers,
       nullptr,
       "Excel",
       by_pandas(R"(pandas.read_excel("take.xls"))"),
       "\xD0\xCF\x11\xE0"},
      {{".arff"},
       numbers,
       nullptr,
       "ARFF",
       by_pandas(
           R"(pandas.DataFrame(scipy.io.arff.loadarff("take.arff")[0]).map(lambda x: x.decode() if isinstance(x, bytes) else x))")},
      {{".m4a", ".aac", ".3gp", ".amr", ".wma", ".webm"},
       sound,
       nullptr,
       "AAC, AMR, WMA or WebM",
       "Run: ffmpeg -i take.m4a take.wav"},
      {{".tif", ".tiff", ".webp", ".heic"},
       pictures,
       nullptr,
       "TIFF, WebP or HEIC",
       "Run: magick take.tif take.png"},
  };
  return all;
}

const FileFormat& text_format() { return formats().front(); }

// Loggers leave their settings in JSON beside the recordings.
bool is_json_note(const fs::path& path) {
  if (extension_of(path) != ".json" && extension_of(path) != ".jsonl") return false;
  const auto has_timing_key = [](const std::string& text) {
    return text.find("\"interval_ms\"") != std::string::npos ||
           text.find("\"seconds_elapsed\"") != std::string::npos;
  };
  // A recording nearly always has the key near its start, which saves reading all of it twice.
  constexpr size_t kStartBytes = 1 << 16;
  return !has_timing_key(peek_data(path, kStartBytes)) && !has_timing_key(read_data(path));
}

bool is_mostly_numbers(const fs::path& file) {
  const std::string start = peek_data(file, 4096);
  const auto digits =
      std::ranges::count_if(start, [](char letter) { return letter >= '0' && letter <= '9'; });
  return std::ranges::count(start, '\n') > 8 && 3 * digits > std::ssize(start);
}

bool is_in_documents(const fs::path& file) {
  static const std::set<std::string> folders{"assets", "doc",     "docs",  "documentation",
                                             "figs",   "figures", "plots", "screenshots"};
  return std::ranges::any_of(
      file.parent_path(), [](const fs::path& name) { return folders.contains(lower_case(name.string())); });
}

}  // namespace

const FileFormat* format_of(const fs::path& file) {
  const std::string extension = extension_of(file);
  const auto found = std::ranges::find_if(formats(), [&](const FileFormat& format) {
    return std::ranges::count(format.extensions, extension) > 0;
  });
  return found == formats().end() ? nullptr : &*found;
}

const FileFormat& format_to_read(const fs::path& file) {
  const FileFormat* named = format_of(file);
  if (named && (named->read || named->signature.empty())) return *named;
  const auto found = std::ranges::find_if(formats(), [start = peek_data(file, 8)](const FileFormat& format) {
    return !format.signature.empty() && start.starts_with(format.signature);
  });
  return found == formats().end() ? text_format() : *found;
}

bool is_readable_format(const fs::path& file) {
  const FileFormat* format = format_of(file);
  return format && format->read;
}

void refuse_format(const fs::path& file) {
  const FileFormat& format = format_of(file) ? *format_of(file) : format_to_read(file);
  throw InputError(file.string(), format.name + " files cannot be read",
                   "Convert each one. " + format.conversion);
}

bool may_be_note(const fs::path& file) {
  return extension_of(file) == ".txt" || extension_of(file) == ".json";
}

std::vector<fs::path> keep_commonest_format(const fs::path& root, std::vector<fs::path>& files) {
  const auto is_txt = [](const fs::path& file) { return extension_of(file) == ".txt"; };
  const auto is_json = [](const fs::path& file) {
    return format_of(file) && format_of(file)->read == read_json_series;
  };
  const auto is_other = [&](const fs::path& file) { return format_of(file) && !is_json(file); };
  if (std::ranges::any_of(files, is_other))
    std::erase_if(files, [&](const fs::path& file) { return is_json_note(root / file); });
  // Beside other text files, a .txt file is not read. It is a note, unless it is mostly numbers.
  const auto is_text = [&](const fs::path& file) {
    return !is_txt(file) &&
           (format_of(file) == &text_format() || is_json(file) || extension_of(file) == ".ts");
  };
  std::vector<fs::path> others;
  if (std::ranges::any_of(files, is_text)) {
    std::ranges::copy_if(files, std::back_inserter(others), [&](const fs::path& file) {
      return is_txt(file) && is_mostly_numbers(root / file);
    });
    std::erase_if(files, is_txt);
  }
  // One alone among files that cannot be read is a note too.
  const auto is_unread = [](const fs::path& file) { return format_of(file) && !is_readable_format(file); };
  if (std::ranges::count_if(files, is_txt) == 1 && std::ranges::count_if(files, is_unread) > 1)
    std::erase_if(files, is_txt);
  // Files among the documents count only if no other format has two.
  std::map<const FileFormat*, std::pair<int, int>> counts{{&text_format(), {}}};
  for (const fs::path& file : files) {
    if (is_readable_format(file))
      ++(is_in_documents(file) ? counts[format_of(file)].second : counts[format_of(file)].first);
  }
  const FileFormat* commonest = std::ranges::max_element(counts, {}, [](const auto& entry) {
                                  const auto [outside, inside] = entry.second;
                                  return std::pair(outside > 1 ? outside : 0, outside + inside);
                                })->first;
  std::ranges::copy_if(files, std::back_inserter(others), [&](const fs::path& file) {
    if (!format_of(file)) return is_archive(file) || is_mostly_numbers(root / file);
    return format_of(file) != commonest && !is_txt(file);
  });
  std::erase_if(files, [&](const fs::path& file) { return format_of(file) != commonest; });
  return others;
}

// A file with the name of one that is read is its original or its copy. One file alone is more likely a
// summary, unless it lies in a label's folder.
std::vector<fs::path> likely_recordings(const std::vector<fs::path>& others,
                                        const std::vector<fs::path>& read) {
  if (others.empty() || read.empty()) return {};
  std::set<fs::path> names, folders;
  for (const fs::path& file : read) folders.insert(file.parent_path());
  const auto name_of = [&](const fs::path& file) {
    return folders.size() > 1 ? file.parent_path().filename() / file.stem() : file.stem();
  };
  for (const fs::path& file : read) names.insert(name_of(file));
  std::map<fs::path, std::vector<fs::path>> by_folder;
  for (const fs::path& file : others) {
    const FileFormat& format = format_of(file) ? *format_of(file) : text_format();
    const bool is_copy = names.contains(name_of(file)) || is_archive(file);
    if (format.holds == format_of(read[0])->holds && !is_copy && !is_in_documents(file))
      by_folder[file.parent_path()].push_back(file);
  }
  std::vector<fs::path> likely;
  for (const auto& [folder, files] : by_folder) {
    if (files.size() > 1 || (folders.size() > 1 && folders.contains(folder)))
      std::ranges::copy(files, std::back_inserter(likely));
  }
  return likely;
}

std::string readable_extensions() {
  std::vector<std::string> lists;
  for (const FileFormat& format : formats()) {
    if (format.read) lists.push_back(join(format.extensions));
  }
  return join(lists);
}

}  // namespace motesmith
