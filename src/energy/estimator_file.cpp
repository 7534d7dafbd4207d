#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/input_limits.h"
#include "energy/estimator.h"

// These field names are a released format.
namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Testbed, board, runtime)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeRange, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MacRegression, base_uj, uj_per_mac)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimator, testbed, measured_rows, emulated_rows, idle_mw, kinds, seen,
                                   log_margin, ordinary, weighted)

namespace {

using nlohmann::json;

// A line of text names the format, its version and the hash of the CBOR that follows.
constexpr std::string_view kEstimatorMark = "motesmith-estimator ";

constexpr int64_t kLargestEstimatorBytes = 64 << 20;
constexpr size_t kMostKinds = 4096;
constexpr const char* kDamageRemedy = "Restore it from a copy, or train it again.";

std::string estimator_text(const fs::path& file) {
  return read_within(file, kLargestEstimatorBytes, "An estimator is far smaller. Check the path.");
}

std::string first_line_for(std::string_view contents) {
  return fmt::format("{}{} {}\n", kEstimatorMark, kEstimatorVersion, hash_digits(hash_text(contents)));
}

Estimator decode_estimator(const json& saved) {
  for (const char* count : {"measured_rows", "emulated_rows"})
    ensure(saved.at(count).is_number_unsigned() && saved.at(count) <= INT32_MAX / 2, "rows are counted");
  Estimator estimator = saved.get<Estimator>();
  ensure(estimator.kinds.size() <= kMostKinds, "an estimator has at most 4,096 kinds of node");
  ensure(saved.at("members").size() >= 2, "an estimator has members to compare");
  const std::vector<Shape> shapes = DagWeights::shapes(estimator.kinds.size());
  for (const json& member : saved.at("members")) {
    DagWeights& weights =
        estimator.members.emplace_back(DagWeights{.prices = member.at("prices").get<std::vector<Counts>>()});
    ensure(weights.prices.size() == estimator.kinds.size() + 1, "an estimator prices each kind of node");
    for (const Shape& shape : shapes) {
      const Bytes bytes = to_bytes(member.at("tensors").at(weights.tensors.size()).get_binary());
      ensure(std::ssize(bytes) == floats(shape).bytes(), "an estimator's tensors suit its features");
      weights.tensors.push_back({floats(shape), bytes});
    }
  }
  return estimator;
}

}  // namespace

void check_replaceable(const fs::path& file) {
  if (is_taken(file) && !(fs::is_regular_file(file) && estimator_text(file).starts_with(kEstimatorMark)))
    throw InputError(file.string(), "this file exists, and is not an estimator", "Give another as --out.");
}

void save_estimator(const Estimator& estimator, const fs::path& file) {
  json saved = estimator;
  for (const DagWeights& member : estimator.members) {
    json tensors = json::array();
    for (const Tensor& tensor : member.tensors)
      tensors.push_back(json::binary(from_bytes<uint8_t>(tensor.bytes)));
    saved["members"].push_back({{"prices", member.prices}, {"tensors", std::move(tensors)}});
  }
  std::string contents;
  json::to_cbor(saved, contents);
  write_file(file, first_line_for(contents) + contents);
}

Estimator load_estimator(const fs::path& file) {
  const std::string text = estimator_text(file);
  if (!text.starts_with(kEstimatorMark))
    throw InputError(file.string(), "this is not an estimator",
                     "Give the file that `motesmith energy train` wrote.");
  if (const long version = std::strtol(text.c_str() + kEstimatorMark.size(), nullptr, 10);
      version > kEstimatorVersion)
    throw InputError(file.string(),
                     fmt::format("the estimator has version {}, and this release reads up to {}", version,
                                 kEstimatorVersion),
                     "Open it with a newer Motesmith.");
  const std::string_view contents = std::string_view(text).substr(text.find('\n') + 1);
  if (!text.starts_with(first_line_for(contents)))
    throw InputError(file.string(), "the estimator is damaged", kDamageRemedy);
  check_nesting(cbor_nesting(contents), file.string(), kDamageRemedy);
  try {
    return decode_estimator(json::from_cbor(contents));
  } catch (const std::exception& error) {
    throw InputError(file.string(), fmt::format("the estimator is damaged ({})", error.what()),
                     kDamageRemedy);
  }
}

}  // namespace motesmith
