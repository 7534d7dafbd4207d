#include "windowed/training/window_training.h"

#include <algorithm>
#include <cmath>
#include "base/hash.h"
#include "deploy/synthetic_inputs.h"
#include "graph/program_file.h"
#include "rules/params.h"
#include "windowed/adjustments.h"
#include "windowed/constraints/constraint_scoring.h"
#include "windowed/constraints/held_out.h"
#include "windowed/ensemble.h"
#include "windowed/training/feature_matrix.h"
#include "windowed/training/fitting.h"
#include "windowed/validation.h"

namespace motesmith {
namespace {

// Learning curves are taken on this many windows.
constexpr size_t kCurveRows = 256;
// Large data gains little from an ensemble, and its outputs would fill the study.
constexpr size_t kMostKeptOutputs = 100'000;
// Against simulated faults, each doubling of a network's parameters beyond this size must gain this much. It
// must also beat a closed form by the last.
constexpr double kFreeParameterBytes = 8192, kDoublingPrice = 0.015, kNetworkPrice = 0.03;

void record_losses(const Fold& fold, TrainingHooks& hooks, Curves& curves) {
  hooks.charted = {even_sample(fold.training, kCurveRows), even_sample(fold.held_out, kCurveRows)};
  hooks.on_epoch = [&curves](const std::vector<double>& losses) {
    if (!std::isfinite(losses[0] + losses[1])) return;
    curves.training_loss.push_back(losses[0]);
    curves.validation_loss.push_back(losses[1]);
  };
}

bool can_resume(const Candidate& candidate) {
  return candidate.constraint_terms.empty() && !candidate.training.options.learner.projection;
}

class WindowTraining : public RetunableTraining {
 public:
  WindowTraining(const WindowProblem& problem, const Point& point)
      : problem_(problem),
        candidate_(problem.candidate_at(point)),
        after_(problem.postprocessor->untuned(problem, candidate_)) {}

  Program untrained() const override { return program_of(untrained_model(candidate_)); }

  bool is_quick() const override { return candidate_.model.is_closed_form; }

  TrainingPlan prepare(const std::stop_token& cancel) override {
    const FeatureMatrix& matrix =
        matrix_.emplace(problem_, candidate_, cut_windows(problem_.data, candidate_.window, Split::train),
                        problem_.makes_faults, cancel);
    folds_ = validation_folds(problem_, matrix);
    models_.resize(folds_.size() + 1);
    held_out_.resize(folds_.size());
    float_outcomes_.resize(folds_.size());
    const bool descends = !candidate_.model.solve;
    // A task that sets the epochs gets just that many, from the start.
    const bool resumes = descends && problem_.can_train_longer() && can_resume(candidate_);
    size_t rows = matrix.learnable().size() / (resumes ? 3 : 1);
    for (const Fold& fold : folds_) rows += fold.training.size();
    return {.folds = static_cast<int>(folds_.size()),
            .refits = true,
            .epochs = candidate_.training.options.epochs,
            .may_cut_epochs = descends && problem_.can_train_longer(),
            .epoch_work = candidate_.example_work * static_cast<double>(rows),
            .first_epoch_work = candidate_.example_work * static_cast<double>(folds_[0].training.size()),
            .work = matrix.work(),
            .resumes = resumes,
            .stops_early = descends && candidate_.training.stops_early,
            .is_sized_by_training = candidate_.model.is_sized_by_training,
            .scores_task_metric = scores_task_metric()};
  }

  void set_epochs(int epochs, double row_share) override {
    candidate_.training.options.epochs = epochs;
    candidate_.training.options.row_share = row_share;
  }

  FitResult fit(int index, const FitRequest& request) override {
    const bool is_refit = index == std::ssize(folds_);
    const Fold fold = is_refit ? fold_of(*matrix_, matrix_->learnable()) : folds_[index];
    Curves curves;
    TrainingHooks hooks{.cancel = request.cancel, .seconds = request.seconds};
    if (request.stops_early) hooks.watched = fold.held_out;
    if (request.records_curves) record_losses(fold, hooks, curves);
    if (request.passes_rung)
      hooks.passes_rung = [&](const Graph& so_far) {
        return request.passes_rung(scored(matrix_->float_outcomes(so_far, fold.scored)));
      };
    // A fold inherits only from one with the same rows, since any other may have learned those that it holds
    // out.
    const uint64_t rows_hash =
        hash_bytes(to_bytes(fold.training), derive_seed(candidate_.window.length, candidate_.window.stride));
    Parent parent{.resumes = request.resumes};
    if (auto given = load_checkpoint(request.parent); given && (is_refit || given->rows_hash == rows_hash))
      parent.checkpoint = std::make_shared<Checkpoint>(*std::move(given));
    FittedModel& model = models_[index] = fit_model(candidate_, *matrix_, fold, hooks, parent);
    FitResult result{.epochs = model.epochs,
                     .passes = model.passes,
                     .training_s = model.training_s,
                     .work = model.work,
                     .is_pruned = model.is_given_up,
                     .curves = curves};
    if (std::optional<Checkpoint> reached = std::exchange(model.checkpoint, {})) {
      reached->rows_hash = rows_hash;
      result.total_passes = reached->passes;
      result.checkpoint = save_checkpoint(*reached);
    }
    if (is_refit || result.is_pruned) return result;
    held_out_[index] = hold_out(candidate_, *matrix_, fold, model, request.cancel);
    if (model.unquantized) float_outcomes_[index] = matrix_->float_outcomes(*model.unquantized, fold.scored);
    // A one-class model has no score on its own training windows.
    if (request.records_curves && !problem_.head->traits.is_one_class) {
      result.curves.training_score =
          scored(matrix_->outcomes(model.graph, even_sample(fold.training, kCurveRows), request.cancel));
      result.curves.validation_score = scored(held_out_[index].outcomes);
    }
    return result;
  }

  FoldResult add_fold(int fold) override {
    pooled_.append(held_out_[fold]);
    FoldResult result{.score = scored(held_out_[fold].outcomes), .examples = pooled_.outcomes.count()};
    if (!candidate_.conditions.keep_state)
      result.measures = constraint_measures(candidate_, *matrix_, pooled_, nullptr);
    return result;
  }

  void finish_validation(Trial& trial, const std::stop_token& cancel) override {
    trial.score = scored(pooled_.outcomes);
    if (scores_task_metric()) trial.ranking_score = rank(trial, cancel);
    Outcomes in_float;
    for (const Outcomes& outcomes : float_outcomes_) in_float.append(outcomes);
    if (in_float.count() > 0) trial.float_score = scored(in_float);

    // The refit may still be running, so its model is left alone.
    const std::vector<FittedModel> models(models_.begin(), models_.end() - 1);
    std::optional<HeldOutStreams> known;
    const auto streams = [&]() -> const HeldOutStreams& {
      return known ? *known : known.emplace(averaged_streams(cancel));
    };
    if (candidate_.conditions.keep_state)
      trial.measures = constraint_measures(candidate_, *matrix_, pooled_, &streams());
    if (auto tuned = problem_.postprocessor->tuned(
            problem_, {trial, candidate_, matrix_->windows(), folds_, models, streams, cancel}))
      add_scores(after_.emplace(*std::move(tuned)), trial);
  }

  Program program(int fit) const override { return program_of(models_[fit]); }

  std::vector<Bytes> check_inputs() const override {
    const size_t count = matrix_->windows().size();
    return {input_of(count / 4), input_of(count * 3 / 4)};
  }

  void describe(Trial& trial) const override {
    const FittedModel& model = models_.back();
    trial.violations = model.violations;
    std::string& text = trial.rules = rules_text(trial);
    if (!candidate_.model.read_out) return;
    text += candidate_.model.read_out(
        model.unquantized.value_or(model.graph), matrix_->data(), matrix_->learnable(),
        feature_names(candidate_.features.outputs[0], problem_.data.channels), problem_.data.labels);
  }

  // The study keeps synthetic windows, and never a recorded one.
  Artifact artifact(Program program) const override {
    if (problem_.task.constraints.attack)
      program.entries.push_back({kTwinEntry, chain(candidate_.differentiable_features, models_.back().twin)});
    constexpr size_t kExamples = 16;
    const size_t windows = matrix_->windows().size();
    std::vector<Bytes> examples(std::min(kExamples, windows));
    for (size_t i = 0; i < examples.size(); ++i)
      examples[i] = input_of((2 * i + 1) * windows / (2 * examples.size()));
    // Very short windows have no statistics of their own, so it takes more of them to show the inputs' range.
    const size_t kept = candidate_.window.length < kFewestRowsAlone ? kExamples : 2;
    return {save_program(program), candidate_.window.stride, synthetic_windows(program, examples, kept)};
  }

  Bytes held_out() const override {
    const bool is_small = validation_.outcomes.outputs.size() <= kMostKeptOutputs;
    return is_small && problem_.has_ensembles() ? validation_.saved() : Bytes();
  }

  void average_with(std::span<const std::unique_ptr<RetunableTraining>> others) override {
    std::vector<std::span<const float>> outputs{pooled_.outcomes.outputs};
    for (const auto& other : others)
      outputs.emplace_back(
          partners_.emplace_back(&dynamic_cast<const WindowTraining&>(*other))->pooled_.outcomes.outputs);
    pooled_.outcomes.outputs = mean_outputs(outputs);
  }

  Program program_after(const Graph& network, Trial& trial) const override {
    trial.rules = rules_text(trial);
    return adjustable(streamed_program(candidate_, network, after_ ? &*after_ : nullptr));
  }

 private:
  HeldOutStreams averaged_streams(const std::stop_token& cancel) const {
    std::vector<Graph> graphs(folds_.size());
    for (size_t fold = 0; fold < folds_.size(); ++fold) graphs[fold] = thresholded(models_[fold].graph);
    HeldOutStreams streams =
        held_out_streams(problem_, candidate_, matrix_->windows(), folds_, graphs, cancel);
    if (partners_.empty()) return streams;
    std::vector<std::vector<float>> outputs{streams.outputs};
    for (const WindowTraining* partner : partners_)
      outputs.push_back(partner->averaged_streams(cancel).outputs);
    streams.outputs = mean_outputs({outputs.begin(), outputs.end()});
    return streams;
  }

  std::string rules_text(const Trial& trial) const {
    std::string text =
        after_ ? after_->text
               : rules::with_values(problem_.recipe.rule_set().script(), trial.params).source.text;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    return text;
  }

  // Firmware that passes whole windows has no state to adjust.
  Program adjustable(Program program) const {
    return problem_.counts_state() ? with_adjustments(std::move(program), candidate_) : program;
  }

  std::optional<double> rank(const Trial& trial, const std::stop_token& cancel) {
    // Simulated faults rank only roughly, and a search can fit a network's many settings to them.
    if (problem_.makes_faults) {
      if (is_quick()) return *trial.score;
      const auto bytes = static_cast<double>(trial.costs ? trial.costs->parameter_bytes : 0);
      return *trial.score - kNetworkPrice -
             kDoublingPrice * std::log2(std::max(bytes / kFreeParameterBytes, 1.0));
    }
    if (candidate_.decision.threshold == Decision::Threshold::recall || candidate_.decision.diagram)
      return std::nullopt;
    validation_.outcomes = pooled_.outcomes;
    for (const Fold& fold : folds_) validation_.fold_sizes.push_back(static_cast<int>(fold.scored.size()));
    const std::optional<Augmentation> shifts =
        problem_.recipe.front_end().field_shifts(candidate_.window.length);
    if (shifts && problem_.head->traits.picks_one_class && *trial.score > kSaturatedScore &&
        !candidate_.conditions.signals) {
      const FeatureMatrix::Shifted outcomes_of = matrix_->shifted(candidate_, *shifts, cancel);
      for (size_t fold = 0; fold < folds_.size(); ++fold)
        std::ranges::copy(outcomes_of(models_[fold].graph, folds_[fold].scored).outputs,
                          std::back_inserter(validation_.shifted));
    }
    return ranking_score(*problem_.head, validation_, problem_.task.window_metric);
  }

  bool scores_task_metric() const { return problem_.task.metric == problem_.task.window_metric; }

  double scored(const Outcomes& outcomes) const {
    const OutputHead& head = *problem_.head;
    return head.score(at_operating_point(head, candidate_.decision, outcomes), problem_.task.window_metric);
  }

  // Any threshold is set on what the folds so far have held out.
  Graph thresholded(const Graph& model) const {
    return candidate_.decision.thresholded(model, decision_threshold(candidate_, pooled_));
  }

  Program program_of(FittedModel model) const {
    model.graph = thresholded(model.graph);
    return adjustable(whole_program(candidate_, model, after_ ? &*after_ : nullptr));
  }

  void add_scores(const Postprocessing& tuned, Trial& trial) const {
    trial.tuned = tuned.tuned;
    if (trial.detail.empty()) trial.detail = tuned.warning;
    trial.measures.insert(tuned.measures.begin(), tuned.measures.end());
    trial.work += tuned.work;
    if (!tuned.fold_scores.empty()) trial.fold_scores = tuned.fold_scores;
    if (scores_task_metric()) return;
    if (problem_.postprocessor->keeps_window_scores())
      trial.measures[problem_.task.window_metric] = *trial.score;
    trial.score = trial.measures.at(problem_.task.metric);
    trial.ranking_score = tuned.ranking_score;
    trial.float_score.reset();
  }

  Bytes input_of(size_t row) const {
    return program_input(problem_.data, matrix_->windows()[row], candidate_.window.length,
                         problem_.recipe.count_scales());
  }

  const WindowProblem& problem_;
  Candidate candidate_;
  std::optional<Postprocessing> after_;
  std::optional<FeatureMatrix> matrix_;
  std::vector<Fold> folds_;
  std::vector<FittedModel> models_;  // one for each fold, and then the refit's
  std::vector<HeldOut> held_out_;
  std::vector<Outcomes> float_outcomes_;  // empty for a model that has no float form
  HeldOut pooled_;
  Validation validation_;
  std::vector<const WindowTraining*> partners_;
};

}  // namespace

std::unique_ptr<RetunableTraining> window_training(const WindowProblem& problem, const Point& point) {
  return std::make_unique<WindowTraining>(problem, point);
}

}  // namespace motesmith
