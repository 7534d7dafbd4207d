#include "pipeline/evaluate.h"

#include <fmt/core.h>

#include <numeric>

#include "graph/program_file.h"
#include "pipeline/constraint_scoring.h"
#include "pipeline/costing.h"
#include "pipeline/navigation.h"
#include "pipeline/path_scoring.h"
#include "pipeline/ranking.h"
#include "pipeline/synthetic_inputs.h"
#include "pipeline/validation.h"
#include "rules/params.h"

namespace motesmith {
namespace {

constexpr double kAboutAsQuick = 1.25;
// A fit of less work than this is not worth scoring at its rungs.
constexpr double kDearFitWork = 2e10;
constexpr int kFewestEpochs = 3;
// Even where limits are only penalised, a program this far past one is not worth training.
constexpr double kMostPenalisedUsage = 4;
constexpr size_t kChartedRows = 256;
// How far a constraint's measure on some folds may be from that on all.
constexpr double kMeasureNoise = 0.05;

// Two equally good programs differ by about this much on `windows`, by their seeds and by sampling.
double noise_margin(double score, size_t windows) {
  const double share = std::clamp(score, 0.5, 1.0);
  return 0.005 + std::sqrt(2 * share * (1 - share) / static_cast<double>(windows));
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// One fold's fit, or the last, on all the windows.
struct Fit {
  Head head;
  HeldOut seen;
  Outcomes float_outcomes;
  std::vector<double> rung_scores;
  Curves curves;
  double training_s = 0, scoring_s = 0;
};

class TrialRun {
 public:
  TrialRun(const WindowProblem& problem, const TrialSpec& spec, Workshop& workshop,
           const std::stop_token& cancel)
      : problem_(problem),
        spec_(spec),
        workshop_(workshop),
        relay_(cancel, [this] { stop_.request_stop(); }),
        candidate_(candidate_for(problem, spec.point)),
        windows_(cut_windows(problem.data, candidate_.window, Split::train)),
        trial_{.params = spec.point, .extends = spec.extends},
        reasoning_(starting_reasoning(problem, candidate_, spec.point)) {}

  ~TrialRun() {
    stop_.request_stop();
    for (const auto& chore : chores_) chore->withdraw();
  }

  bool fits_untrained() { return fits(program_with(untrained_head(candidate_)), {}); }

  Evaluation run() try {
    const auto start = std::chrono::steady_clock::now();
    if (!fits_untrained() && !is_penalised()) return {trial_};
    const Material& material = material_.emplace(problem_, candidate_, windows_, workshop_.features,
                                                 problem_.makes_faults, stop_.get_token());
    trial_.work += material.work();
    folds_ = validation_folds(problem_, material);
    fits_.resize(folds_.size() + 1);
    Pace pace{static_cast<int>(fits_.size()), 0, seconds_since(start)};
    if (!afford_epochs() || !validate()) return {trial_};

    const auto validated = std::chrono::steady_clock::now();
    conclude_validation();
    pace.other_s += seconds_since(validated);
    if (trial_.state == TrialState::infeasible) return {trial_};
    const Head& head = finished(folds_.size()).head;
    Program program = program_with(head);
    trial_.violations = head.violations;
    trial_.rules = rules_text(head);
    const std::vector<Bytes> samples{input_of(windows_[windows_.size() / 4]),
                                     input_of(windows_[windows_.size() * 3 / 4])};
    const auto trained = std::chrono::steady_clock::now();
    if (!fits(program, samples)) return {trial_};
    pace.measuring_s = seconds_since(trained);
    pace.window_s = host_window_s_;
    trial_.state = TrialState::complete;
    if (problem_.task.constraints.attack)
      program.entries.push_back({kTwinEntry, chain(candidate_.smooth_features, head.twin)});
    for (const Fit& fit : fits_)
      pace.epoch_s = std::max(pace.epoch_s, fit.training_s / std::max(trial_.epochs, 1));
    pace.other_s += fits_[0].scoring_s;
    return {trial_, Artifact{save_program(program), candidate_.window.stride, stand_ins(program)}, pace};
  } catch (const Diverged& error) {
    end(TrialState::failed, error.what());
    return {trial_};
  }

 private:
  Graph thresholded(const Graph& head) const {
    return candidate_.decision.thresholded(head, level_of(candidate_.decision, pooled_));
  }

  double scored(const Outcomes& outcomes) const {
    return score_of(at_operating_point(candidate_.decision, outcomes), problem_.task.window_metric);
  }

  Program program_with(const Head& head) const {
    return trial_program(candidate_, head, pooled_, reasoning_);
  }

  // What follows from all the folds together.
  void conclude_validation() {
    if (candidate_.motion) return navigate();
    std::optional<HeldOutStreams> streams;
    if (fits_reasoning(problem_) || candidate_.conditions.keep_state) {
      std::vector<Graph> heads;
      for (size_t fold = 0; fold < folds_.size(); ++fold)
        heads.push_back(thresholded(fits_[fold].head.graph));
      streams = held_out_streams(problem_, candidate_, windows_, folds_, heads, workshop_.features,
                                 stop_.get_token());
    }
    if (candidate_.conditions.keep_state)
      trial_.measures = constraint_measures(candidate_, *material_, pooled_, &*streams);
    if (fits_reasoning(problem_))
      adopt(fit_reasoning(problem_, candidate_, trial_, *streams, workshop_.shortlists, workshop_.features,
                          stop_.get_token()));
  }

  void navigate() {
    std::vector<Head> heads;
    for (size_t fold = 0; fold < folds_.size(); ++fold) heads.push_back(fits_[fold].head);
    const FittedFilter fitted = fit_filter(problem_, candidate_, spec_.point, windows_, folds_, heads,
                                           workshop_.features, stop_.get_token());
    trial_.fold_scores = fitted.fold_scores;
    adopt(fitted.filter);
  }

  void adopt(FittedReasoning fitted) {
    reasoning_ = std::move(fitted);
    trial_.tuned = reasoning_->tuned;
    trial_.measures.merge(reasoning_->measures);
    trial_.work += reasoning_->work;
    if (races()) return;
    if (!candidate_.motion) trial_.measures[problem_.task.window_metric] = *trial_.score;
    trial_.score = trial_.measures.at(problem_.task.metric);
    trial_.float_score.reset();
  }

  std::string rules_text(const Head& head) const {
    const rules::Script& script = problem_.recipe.rulebook().script();
    std::string text = reasoning_ ? reasoning_->text : rules::with_values(script, trial_.params).source.text;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    if (!candidate_.model.read_out) return text;
    return text + candidate_.model.read_out(
                      head.unquantized.value_or(head.graph), material_->data(), material_->learnable(),
                      feature_names(candidate_.features.outputs[0], problem_.data.channels),
                      problem_.data.labels);
  }

  Bytes input_of(Window window) const {
    return program_input(problem_.data, window, candidate_.window.length, problem_.recipe.count_scales());
  }

  // The study keeps these in place of any recorded window.
  std::vector<Bytes> stand_ins(const Program& program) const {
    constexpr size_t kExamples = 16;
    const size_t count = std::min(kExamples, windows_.size());
    std::vector<Bytes> examples(count);
    for (size_t i = 0; i < count; ++i)
      examples[i] = input_of(windows_[(2 * i + 1) * windows_.size() / (2 * count)]);
    // Windows this short have no statistics of their own, so it takes more of them to show the inputs' range.
    return synthetic_windows(program, examples, candidate_.window.length < kFewestRowsAlone ? kExamples : 2);
  }

  bool end(TrialState state, std::string detail) {
    trial_.state = state;
    trial_.detail = std::move(detail);
    if (state != TrialState::stopped && !is_penalised()) trial_.score.reset();
    return false;
  }

  // Such a trial is scored, and stays infeasible.
  bool is_penalised() const {
    return problem_.task.search.strategy.over_limit == OverLimit::penalise &&
           trial_.state == TrialState::infeasible && trial_.costs &&
           worst_usage(trial_.usage) <= kMostPenalisedUsage;
  }

  bool fits(const Program& program, const std::vector<Bytes>& windows) {
    const Costing costing =
        problem_.specimen(spec_.point, program).cost(workshop_.device, stop_.get_token(), windows);
    host_window_s_ = costing.host_window_s;
    return record_costs(costing, trial_) || end(trial_.state, trial_.detail);
  }

  double epoch_work(size_t rows) const { return candidate_.example_work * static_cast<double>(rows); }

  // So that one large candidate cannot use up a short search.
  bool afford_epochs() {
    if (candidate_.model.solve || spec_.extends || problem_.task.overrides.contains("training.epochs"))
      return true;
    size_t rows = material_->learnable().size();
    for (const Fold& fold : folds_) rows += fold.training.size();
    const double affordable = spec_.most_work / epoch_work(rows);
    int& epochs = candidate_.regimen.options.epochs;
    epochs = static_cast<int>(std::clamp<double>(affordable, kFewestEpochs, epochs));
    return affordable >= kFewestEpochs / 2.0 || spec_.rivals.empty() ||
           end(TrialState::stopped, "too dear to train in a search of this length");
  }

  // A model that trails on windows may still give the better events, or paths.
  bool races() const { return problem_.task.metric == problem_.task.window_metric; }

  bool stops_early() const {
    return candidate_.regimen.stops_early && !candidate_.model.solve && !spec_.extends;
  }

  void run_fit(size_t index) {
    const auto start = std::chrono::steady_clock::now();
    Fit& fit = fits_[index];
    const Fold* fold = index < folds_.size() ? &folds_[index] : nullptr;
    TrainingHooks supervision{.cancel = stop_.get_token()};
    if (index == 0 && stops_early()) supervision.watched = fold->held_out;
    if (index == 0 && !spec_.extends && races() &&
        epoch_work(fold->training.size()) * candidate_.regimen.options.epochs > kDearFitWork) {
      supervision.passes_rung = [&](const Graph& head) {
        const size_t rung = fit.rung_scores.size();
        fit.rung_scores.push_back(scored(material_->float_outcomes(head, fold->scored)));
        return rung >= spec_.bars.size() || fit.rung_scores[rung] >= spec_.bars[rung].score;
      };
    }
    const bool is_charted = index == 0 && problem_.task.search.strategy.name == "tuner";
    if (is_charted) chart(*fold, supervision, fit.curves);
    fit.head = fit_head(candidate_, *material_, fold ? *fold : fold_of(*material_, material_->learnable()),
                        supervision);
    fit.training_s = seconds_since(start);
    if (!fold || fit.head.is_given_up) return;
    fit.seen = hold_out(candidate_, *material_, *fold, fit.head, supervision.cancel);
    if (fit.head.unquantized)
      fit.float_outcomes = material_->float_outcomes(*fit.head.unquantized, fold->scored);
    if (is_charted && problem_.data.kind != Kind::anomaly) {
      const Outcomes learned =
          material_->outcomes(fit.head.graph, even_sample(fold->training, kChartedRows), supervision.cancel);
      fit.curves.training_score = scored(learned);
      fit.curves.validation_score = scored(fit.seen.outcomes);
    }
    fit.scoring_s = seconds_since(start) - fit.training_s;
  }

  static void chart(const Fold& fold, TrainingHooks& supervision, Curves& curves) {
    supervision.charted = {even_sample(fold.training, kChartedRows),
                           even_sample(fold.held_out, kChartedRows)};
    supervision.on_epoch = [&curves](const std::vector<double>& losses) {
      if (!std::isfinite(losses[0] + losses[1])) return;
      curves.training_loss.push_back(losses[0]);
      curves.validation_loss.push_back(losses[1]);
    };
  }

  // A first fit that may stop early runs alone, and the others then train for as long as it did.
  const Fit& finished(size_t index) {
    while (chores_.size() < (index == 0 && stops_early() ? 1 : fits_.size()))
      chores_.push_back(workshop_.chores.offer([this, next = chores_.size()] { run_fit(next); }));
    chores_[index]->finish();
    const Fit& fit = fits_[index];
    trial_.work += fit.head.work;
    trial_.epochs = fit.head.epochs;
    if (index == 0 && stops_early()) candidate_.regimen.options.epochs = fit.head.epochs;
    return fit;
  }

  // Whether a lead in it makes up for some of the score.
  bool trades_for_score(const Aim& aim) const {
    return problem_.goal.method == Goal::Method::weights && trial_.measures.contains(aim.name);
  }

  // The most that this trial's constraints, on the folds so far, may gain it over the rival. In units of the
  // score.
  double lead_over(const Trial& rival) const {
    const Aim& score = *std::ranges::find(problem_.goal.aims, kScore, &Aim::name);
    double lead = 0;
    for (const Aim& aim : problem_.goal.aims) {
      if (trades_for_score(aim))
        lead += aim.weight * (aim.gain(trial_.measures.at(aim.name)) - aim.gain(rival.measures.at(aim.name)) +
                              kMeasureNoise / aim.per);
    }
    return lead * score.per / score.weight;
  }

  // In time, and in each cost that the goal weighs. The user's own measures are not known yet.
  bool is_about_as_cheap(const Trial& rival) const {
    const Measures mine = measures_of(trial_), theirs = measures_of(rival);
    const auto is_no_worse = [&](const Aim& aim) {
      return aim.weight == 0 || aim.name == kScore || trades_for_score(aim) ||
             (!aim.maximises && mine.contains(aim.name) &&
              theirs.at(aim.name) <= kAboutAsQuick * mine.at(aim.name));
    };
    return rival.costs->latency_s <= kAboutAsQuick * trial_.costs->latency_s &&
           std::ranges::all_of(problem_.goal.aims, is_no_worse);
  }

  const Trial* strongest_rival() const {
    // Where the score is only limited, trailing a rival does not keep a trial from winning.
    if (!problem_.goal.weighs(kScore) || !races()) return nullptr;
    const Trial* strongest = nullptr;
    for (const Trial& rival : spec_.rivals) {
      const bool competes = is_about_as_cheap(rival) && rival.fold_scores.size() == folds_.size();
      if (competes &&
          (!strongest || *rival.score - lead_over(rival) > *strongest->score - lead_over(*strongest)))
        strongest = &rival;
    }
    return strongest;
  }

  bool passes_first_fit(const Fit& fit) {
    trial_.rung_scores = fit.rung_scores;
    trial_.curves = fit.curves;
    if (!fit.head.is_given_up)
      return !candidate_.model.is_sized_by_training || fits(program_with(fit.head), {}) || is_penalised();
    const size_t rung = fit.rung_scores.size() - 1;
    trial_.score = fit.rung_scores[rung] + spec_.bars[rung].usual_gain;
    return end(TrialState::stopped,
               fmt::format("in the worse half after {:.0f}% of its training", 100 * kRungs[rung]));
  }

  bool validate() {
    Outcomes in_float;
    for (size_t fold = 0; fold < folds_.size(); ++fold) {
      const Fit& fit = finished(fold);
      if (fold == 0 && !passes_first_fit(fit)) return false;
      pooled_.append(fit.seen);
      if (fit.head.unquantized) in_float.append(fit.float_outcomes);
      trial_.fold_scores.push_back(scored(fit.seen.outcomes));
      if (!candidate_.conditions.keep_state)
        trial_.measures = constraint_measures(candidate_, *material_, pooled_, nullptr);
      const Trial* rival = strongest_rival();
      if (!rival) continue;
      const double deficit = std::transform_reduce(trial_.fold_scores.begin(), trial_.fold_scores.end(),
                                                   rival->fold_scores.begin(), 0.0, std::plus(),
                                                   [](double mine, double theirs) { return theirs - mine; }) /
                             static_cast<double>(fold + 1);
      if (deficit - lead_over(*rival) <= noise_margin(*rival->score, pooled_.outcomes.count())) continue;
      trial_.score = *rival->score - deficit;
      return end(TrialState::stopped,
                 fmt::format("behind trial {} after {} of {} folds", rival->number, fold + 1, folds_.size()));
    }
    trial_.score = scored(pooled_.outcomes);
    if (in_float.count() > 0) trial_.float_score = scored(in_float);
    return true;
  }

  const WindowProblem& problem_;
  const TrialSpec& spec_;
  Workshop& workshop_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> relay_;
  Candidate candidate_;
  std::vector<Window> windows_;
  Trial trial_;
  std::optional<Material> material_;
  std::vector<Fold> folds_;
  std::vector<Fit> fits_;
  std::vector<std::shared_ptr<Chore>> chores_;
  HeldOut pooled_;
  double host_window_s_ = 0;  // of the last program measured
  std::optional<FittedReasoning> reasoning_;
};

}  // namespace

Candidate candidate_for(const WindowProblem& problem, const Point& point) {
  return problem.recipe.build(point, problem.seed_for(point));
}

std::optional<FittedReasoning> starting_reasoning(const WindowProblem& problem, const Candidate& candidate,
                                                  const Point& point) {
  if (candidate.motion) return filter_at(problem, candidate, point);
  return problem.has_outputs() ? std::optional(first_reasoning(problem, candidate, point)) : std::nullopt;
}

Program trial_program(const Candidate& candidate, Head head, const HeldOut& seen,
                      const std::optional<FittedReasoning>& reasoning) {
  head.graph = candidate.decision.thresholded(head.graph, level_of(candidate.decision, seen));
  return whole_program(candidate, head, reasoning ? &reasoning->reasoning : nullptr);
}

bool fits_untrained(const WindowProblem& problem, const Point& point, Workshop& workshop) {
  return TrialRun(problem, {point}, workshop, {}).fits_untrained();
}

Evaluation evaluate(const WindowProblem& problem, const TrialSpec& spec, Workshop& workshop,
                    const std::stop_token& cancel) {
  return TrialRun(problem, spec, workshop, cancel).run();
}

}  // namespace motesmith
