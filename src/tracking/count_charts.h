#pragma once

#include "display/text_table.h"
#include "tracking/clips.h"

// These compare each output of a tracker's rules with what the same rules give on the true boxes.
namespace motesmith {

// The last two have ClipResults::rules.
void add_rule_counts(const Clip& clip, const std::vector<RuleOutput>& outputs,
                     const std::vector<std::vector<float>>& given,
                     const std::vector<std::vector<float>>& truth, TestResult& test);

TextTable count_facts(const TestResult& test);
std::string count_charts(const TestResult& test);

}  // namespace motesmith
