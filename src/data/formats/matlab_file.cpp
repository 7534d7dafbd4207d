#include "data/formats/matlab_file.h"

#include <matio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "data/io/storage.h"

namespace motesmith {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// matio reports faults only through one global function, and HDF5 serves one thread at a time.
std::mutex matio_mutex;
bool matio_has_failed = false;

template <typename Number>
std::vector<double> widened(const matvar_t& variable) {
  const auto* first = static_cast<const Number*>(variable.data);
  return {first, first + variable.nbytes / sizeof(Number)};
}

std::vector<double> numbers_in(const matvar_t& variable) {
  if (variable.isComplex || !variable.data) return {};
  switch (variable.class_type) {
    case MAT_C_DOUBLE:
      return widened<double>(variable);
    case MAT_C_SINGLE:
      return widened<float>(variable);
    case MAT_C_INT8:
      return widened<int8_t>(variable);
    case MAT_C_UINT8:
      return widened<uint8_t>(variable);
    case MAT_C_INT16:
      return widened<int16_t>(variable);
    case MAT_C_UINT16:
      return widened<uint16_t>(variable);
    case MAT_C_INT32:
      return widened<int32_t>(variable);
    case MAT_C_UINT32:
      return widened<uint32_t>(variable);
    case MAT_C_INT64:
      return widened<int64_t>(variable);
    case MAT_C_UINT64:
      return widened<uint64_t>(variable);
    default:
      return {};
  }
}

void flatten(matvar_t& variable, const std::string& name, std::vector<MatlabVariable>& found) {
  const std::vector<size_t> shape(variable.dims, variable.dims + variable.rank);
  size_t count = 1;
  for (const size_t length : shape) matio_has_failed |= __builtin_mul_overflow(count, length, &count);
  if (variable.class_type == MAT_C_STRUCT && count == 1 && variable.data) {
    for (size_t index = 0; index < Mat_VarGetNumberOfFields(&variable); ++index) {
      matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, index, 0);
      if (field && field->name) flatten(*field, name + "." + field->name, found);
    }
    return;
  }
  const MatlabVariable& made = found.emplace_back(MatlabVariable{name, shape, numbers_in(variable)});
  matio_has_failed |= !made.values.empty() && (made.values.size() != count || shape.size() < 2);
}

}  // namespace

std::vector<MatlabVariable> read_matlab_file(const fs::path& file) {
  // matio opens only paths, and the file may lie in an archive.
  const std::string bytes = read_data(file);
  const std::unique_ptr<FILE, int (*)(FILE*)> copy(fdopen(memfd_create("matlab", MFD_CLOEXEC), "w"), fclose);
  ensure(copy && fwrite(bytes.data(), 1, bytes.size(), copy.get()) == bytes.size() && fflush(copy.get()) == 0,
         "a file fits in memory");
  const std::string path = "/proc/self/fd/" + std::to_string(fileno(copy.get()));

  const std::scoped_lock lock(matio_mutex);
  matio_has_failed = false;
  Mat_LogInitFunc("motesmith",
                  [](int level, char*) { matio_has_failed |= level <= MATIO_LOG_LEVEL_WARNING; });
  const std::unique_ptr<mat_t, int (*)(mat_t*)> opened(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
  std::vector<MatlabVariable> found;
  while (opened && !matio_has_failed) {
    const Variable variable(Mat_VarReadNextInfo(opened.get()), Mat_VarFree);
    if (!variable) break;
    matio_has_failed = matio_has_failed || Mat_VarReadDataAll(opened.get(), variable.get()) != 0;
    if (!matio_has_failed) flatten(*variable, variable->name ? variable->name : "", found);
  }
  if (!opened || matio_has_failed)
    throw InputError(file.string(), "it is damaged, or is not a MATLAB file", "Save or copy it again.");
  return found;
}

}  // namespace motesmith
