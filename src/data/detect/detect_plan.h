#pragma once

#include <memory>

#include "data/loader.h"

namespace motesmith {

// Infers from the files whatever the task leaves open about how to read them.
//
// It reads the files by a provisional plan and checks the result after each of the loader's steps. If a check
// changes the ReadPlan, it starts again, so ordinary data is read only once. The loader that it returns holds
// the final plan, and has run every step but `finish`.
//
// Throws an InputError that names the setting to add where two readings would give different models.
std::unique_ptr<Loader> detect_plan(const DataOptions& options);

}  // namespace motesmith
