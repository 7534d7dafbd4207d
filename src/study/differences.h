#pragma once

#include "study/records.h"

namespace motesmith {

// Parts of a setup's identity that are hashes.
inline constexpr const char *kDataHash = "a hash of the data and its split",
                            *kUnlabelledHash = "a hash of the unlabelled data",
                            *kBoardHash = "a hash of the board's file",
                            *kRulesHash = "a hash of [rules] and [functions]";

// For each of those hashes, this says in words what went into it. It explains a refusal to resume, but never
// decides one.
using Facts = std::map<std::string, std::string>;
using IdentityDetails = std::map<std::string, Facts>;

// An indented line for each way in which the identities differ, each after a line end. Empty if they agree.
std::string differences(const Setup& before, IdentityDetails was, const Setup& now, IdentityDetails is);

}  // namespace motesmith
