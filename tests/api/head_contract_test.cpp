#include <numeric>

#include "api/small_tasks.h"
#include "display/metrics.h"

namespace motesmith {
namespace {

// Every registered head runs these tests.
class HeadContract : public KindContract {
 protected:
  // The outputs of a model that is always right.
  Outcomes ideal_outcomes() const {
    Outcomes ideal{.truths = head_.truths(problem_.data, windows_, shape_.length)};
    ideal.outputs = ideal.truths.values;
    for (const int label : ideal.truths.values.empty() ? ideal.truths.labels : std::vector<int>()) {
      if (head_.traits.is_one_class) ideal.outputs.push_back(2.0F * static_cast<float>(label));
      for (int output = 0; head_.traits.picks_one_class && output < std::ssize(problem_.data.labels);
           ++output)
        ideal.outputs.push_back(output == label ? 1 : 0);
    }
    return ideal;
  }

  const WindowProblem& problem_ = study().problem();
  const OutputHead& head_ = *problem_.head;
  const ProgramSetup& setup_ = study().results.program();
  WindowShape shape_ = problem_.shapes[0];
  std::vector<Window> windows_ = cut_windows(problem_.data, shape_, Split::train);
};

TEST_P(HeadContract, TheProgramAndItsHeaderHaveAnOutputForEachName) {
  const std::vector<std::string> names = head_.output_names(problem_.task, problem_.data);
  EXPECT_EQ(study().deployment.program.entry(kRunEntry).graph.outputs.at(0)->type.count(), names.size());
  EXPECT_EQ(study().deployment.options.labels, names);
}

TEST_P(HeadContract, TargetsHaveARowForEachWindowOrNone) {
  const Candidate candidate = problem_.candidate_at(study().trial.params);
  std::vector<int> rows(windows_.size());
  std::iota(rows.begin(), rows.end(), 0);
  const TrainingTargets targets = head_.targets(candidate, ideal_outcomes().truths, rows, nullptr);
  EXPECT_EQ(targets.table.size(), head_.traits.is_one_class ? 0 : rows.size() * candidate.output_count());
  EXPECT_GT(targets.unit, 0);
}

TEST_P(HeadContract, RightOutputsScoreOneAndShuffledOnesFarLess) {
  Outcomes outcomes = ideal_outcomes();
  const std::string& metric = head_.kind.metrics.at(0);
  EXPECT_DOUBLE_EQ(head_.score(outcomes, metric), 1);
  std::vector<int> order(windows_.size());
  Random random(1);
  for (int& row : order) row = random.below(order.size());
  outcomes.outputs = outcomes.of_rows(order).outputs;
  EXPECT_LT(head_.score(outcomes, metric), 0.7);
}

TEST_P(HeadContract, EachMetricHasANameAndLiesWithinItsInterval) {
  Outcomes outcomes = ideal_outcomes();
  Random random(2);
  for (float& output : outcomes.outputs) output += static_cast<float>(0.5 * random.normal());
  const std::map<std::string, Figure> figures = head_.figures(outcomes, problem_.data, windows_);
  for (const std::string& metric : head_.kind.metrics) {
    EXPECT_NE(find_metric(metric), nullptr) << metric;
    const auto [value, low, high] = figures.at(metric);
    EXPECT_NEAR(value, head_.score(outcomes, metric), 1e-9) << metric;
    EXPECT_TRUE(low <= value && value <= high && low < high) << metric;
  }
}

TEST_P(HeadContract, RightOutputsGiveTheTrueLabelOrNoSingleAnswer) {
  const Outcomes outcomes = ideal_outcomes();
  const bool has_answers = head_.traits.picks_one_class || head_.traits.is_one_class;
  for (size_t row = 0; row < outcomes.count(); ++row)
    ASSERT_EQ(head_.answer(outcomes.of(row)),
              has_answers ? std::optional(outcomes.truths.labels[row]) : std::nullopt);
  EXPECT_EQ(study().test().confusion.size(), has_answers ? setup_.labels.size() : 0);
}

TEST_P(HeadContract, PredictHasACellUnderEachHeading) {
  const std::vector<float> outputs(study().deployment.options.labels.size(), 0.25F);
  EXPECT_EQ(head_.cells(setup_, outputs).size(), head_.headings(setup_).size());
}

TEST_P(HeadContract, ChartsComeFromTheStoredTestAlone) {
  const std::unique_ptr<OutputHead> unprepared = windowed_kinds().at(GetParam()).head(head_.kind);
  Outcomes outcomes = ideal_outcomes();
  std::rotate(outcomes.outputs.begin(), outcomes.outputs.begin() + 5 * static_cast<int>(outcomes.width()),
              outcomes.outputs.end());
  Random random(3);
  for (float& output : outcomes.outputs) output += static_cast<float>(0.1 * random.uniform());
  TestResult test{.confusion = head_.confusion(outcomes, setup_.labels.size())};
  head_.add_test_results(problem_.task, {problem_.data, shape_, windows_, outcomes, setup_.labels}, test);
  test.plots = nlohmann::json::parse(test.plots.dump());
  EXPECT_THAT(unprepared->charts(test), testing::HasSubstr("<svg"));
  EXPECT_EQ(unprepared->charts({}), "");
}

INSTANTIATE_TEST_SUITE_P(All, HeadContract, every_windowed_kind(), name_of_kind);

TEST(Kinds, EveryRowOfTheTableHasAHandler) {
  for (const TaskKind& kind : task_kinds()) EXPECT_NO_THROW(handler_of(kind.name)) << kind.name;
  EXPECT_THROW(handler_of("of a later release"), InputError);
}

}  // namespace

}  // namespace motesmith
