#include "compile/stream/slide.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "compile/executable.h"
#include "graph/layer_names.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// If a stride is not a whole number of a value's rows, the rows line up again only some strides later. The
// value then needs a history for each of those strides, and may have at most this many.
constexpr int kMostPhases = 4;
constexpr int kMostHeadGrowth = 2;

enum Stage { kEachHop, kEachStride, kEachResult };

int floor_division(int64_t a, int b) { return static_cast<int>(a >= 0 ? a / b : -((b - 1 - a) / b)); }

// Returns the rows of a result that read only these rows of its input.
RowRange rows_reading(RowRange input, RowReach reach) {
  return {-floor_division(-(int64_t{input.first} + reach.before), reach.step),
          floor_division(int64_t{input.end} + reach.before - reach.span, reach.step) + 1};
}

// Some rows of a value, and where they are.
struct Piece {
  Value value;
  RowRange rows;

  Value part(RowRange wanted) const {
    if (wanted.count() == value->type.shape[0]) return value;
    return ops::slice_rows(value, wanted.first - rows.first, wanted.count());
  }
};

// Copies values one after another, along their first axis.
Value stacked(std::vector<Value> parts, const std::string& layer) {
  Shape shape = parts[0]->type.shape;
  shape[0] = 0;
  for (Value& part : parts) {
    shape[0] += part->type.shape[0];
    part = ops::flatten(part);
  }
  return ops::reshape(named(ops::concat(std::move(parts)), layer), shape);
}

Value joined(std::vector<Value> parts, const std::string& layer) {
  return parts.size() == 1 ? parts[0] : stacked(std::move(parts), layer);
}

bool lies_in_state(Value value) {
  while (value->op->traits.is_view || value->op->traits.is_slice) value = value->inputs[0];
  return value->op->role == Role::variable;
}

// What the program does with one value that slides.
struct Track {
  RowRange steady;
  Stage stage = kEachHop;     // Its new rows are computed in this stage.
  int shift = 0, phases = 1;  // Its rows move by `shift` in `phases` turns of that stage.

  // These rows are read: steady ones in its own stage and in later ones, and the others before and after
  // them.
  RowRange read_now, read_later, head, tail;
  RowRange read_by_heads;  // The heads of other values read these steady rows.

  std::array<Piece, 3> steady_in;  // Each stage finds the steady rows here.
  Piece head_piece, tail_piece;

  int first_read() const { return std::min(read_now.first, read_later.first); }
  RowRange fresh() const { return {std::max(steady.end - shift, first_read()), steady.end}; }

  void note_read(RowRange rows, Stage reader, bool is_for_head) {
    head.add(rows.within({0, steady.first}));
    tail.add(rows.within({steady.end, INT_MAX}));
    RowRange& read_in_result = is_for_head ? read_by_heads : read_later;
    (reader == stage ? read_now : read_in_result).add(rows.within(steady));
  }

  // Keeping the oldest steady row means keeping them all, so a few of the oldest join the head instead.
  void settle_head() {
    const bool extends = steady.first > 0 && !read_by_heads.is_empty() &&
                         read_by_heads.end <= steady.first + kMostHeadGrowth &&
                         read_by_heads.end < first_read();
    (extends ? head : read_later).add(read_by_heads);
    if (extends) steady.first = read_by_heads.end;
  }
};

class StageBuilder {
 public:
  StageBuilder(const Graph& graph, const std::vector<Value>& order, std::map<Value, Track> tracks,
               std::map<Value, int> running, int hops)
      : graph_(graph), order_(order), tracks_(std::move(tracks)), running_(std::move(running)), hops_(hops) {}

  std::vector<Entry> entries() && {
    for (const Value& output : graph_.outputs) note_read(output, rows_of(output), kEachResult);
    for (auto node = order_.rbegin(); node != order_.rend(); ++node) note_reads_of(*node);
    for (const Value& node : order_) build(node);
    Graph& result = stages_[kEachResult];
    for (const Value& output : graph_.outputs) {
      const Value rows = rows_in(output, rows_of(output), kEachResult);
      // What follows takes its input from the workspace.
      result.outputs.push_back(lies_in_state(rows) ? stacked({rows}, "outputs") : rows);
    }
    std::vector<Entry> made;
    if (!stages_[kEachHop].effects.empty()) made.push_back({kHopEntry, stages_[kEachHop]});
    if (!stages_[kEachStride].effects.empty()) made.push_back({kStrideEntry, stages_[kEachStride]});
    made.push_back({kResultEntry, result});
    return made;
  }

 private:
  void note_read(const Value& value, RowRange rows, Stage reader, bool is_for_head = false) {
    if (const auto track = tracks_.find(value); track != tracks_.end())
      track->second.note_read(rows.within(rows_of(value)), reader, is_for_head);
  }

  void note_reads_of(const Value& node) {
    if (running_.contains(node)) return note_read(node->inputs[0], rows_of(node->inputs[0]), kEachStride);
    const auto track = tracks_.find(node);
    if (track != tracks_.end()) track->second.settle_head();
    const std::optional<RowReach> reach = reach_of(node);
    for (const Value& input : node->inputs) {
      if (!reach || (track == tracks_.end() && !node->op->traits.is_slice)) {
        note_read(input, rows_of(input), kEachResult);
        continue;
      }
      const auto note = [&](RowRange rows, Stage reader, bool is_for_head = false) {
        if (!rows.is_empty()) note_read(input, reach->read_by(rows), reader, is_for_head);
      };
      if (track == tracks_.end()) {
        note(rows_of(node), kEachResult);
        continue;
      }
      note(track->second.fresh(), track->second.stage);
      note(track->second.head, kEachResult, true);
      note(track->second.tail, kEachResult);
    }
  }

  Value rows_in(const Value& value, RowRange rows, Stage reader) const {
    const auto found = tracks_.find(value);
    if (found == tracks_.end()) return wholes_.at(value);
    const Track& track = found->second;
    std::vector<Value> parts;
    const auto add = [&](const Piece& piece, RowRange bounds) {
      if (!rows.within(bounds).is_empty()) parts.push_back(piece.part(rows.within(bounds)));
    };
    add(track.head_piece, {0, track.steady.first});
    add(track.steady_in[reader], track.steady);
    add(track.tail_piece, {track.steady.end, INT_MAX});
    return joined(std::move(parts), value->name);
  }

  Piece computed(const Value& node, RowRange rows, Stage stage) const {
    if (rows.is_empty()) return {};
    return {
        on_rows(node, rows, [&](size_t i, RowRange read) { return rows_in(node->inputs[i], read, stage); }),
        rows};
  }

  void build(const Value& node) {
    if (running_.contains(node)) return build_running(node);
    const auto found = tracks_.find(node);
    if (found == tracks_.end()) return build_whole(node);
    Track& track = found->second;
    if (node->inputs.empty()) {
      const RowRange rows{std::min(track.first_read(), track.steady.end - 1), track.steady.end};
      track.steady_in.fill({variable(kSamplesVariable, node, rows.count()), rows});
      return;
    }
    track.head_piece = computed(node, track.head, kEachResult);
    track.tail_piece = computed(node, track.tail, kEachResult);
    Piece fresh = computed(node, track.fresh(), track.stage);
    if (!fresh.value) return;
    // A NaN takes the reading before it, which may have come in an earlier call.
    if (is_op(node, ops::kClean))
      fresh.value = with_inputs(fresh.value, {ops::hold(next_name("held"), fresh.value->inputs[0])});
    const int stride_rows = track.shift * hops_;
    const bool is_long = track.steady.end - int64_t{track.read_later.first} > 2 * int64_t{stride_rows};
    if (track.stage != kEachHop || !is_long) return keep_history(node, fresh, track);

    // Shifting a long history at each hop would be slow, so the hops only gather a stride's rows for it.
    const RowRange newest{track.steady.end - stride_rows, track.steady.end};
    Track strides{track.steady, kEachStride, stride_rows};
    strides.read_later = std::exchange(track.read_later, newest);
    keep_history(node, fresh, track);
    keep_history(node, {track.steady_in[kEachStride].part(newest), newest}, strides);
    for (const Stage stage : {kEachStride, kEachResult}) track.steady_in[stage] = strides.steady_in[stage];
  }

  // It runs at every stride, so that its totals fill up with the first window, and no one call does all that.
  void build_running(const Value& node) {
    const Value rows = rows_in(node->inputs[0], rows_of(node->inputs[0]), kEachStride);
    const Value totals = node->op->running(*node, rows, running_.at(node), next_name("totals"));
    const Value& latest = wholes_[node] = ops::variable(next_name("latest"), node->type);
    stages_[kEachStride].effects.push_back(named(ops::assign(latest, named(totals, node->name)), node->name));
  }

  void build_whole(const Value& node) {
    if (node->op->traits.is_slice && reach_of(node) && tracks_.contains(node->inputs[0])) {
      wholes_[node] = computed(node, rows_of(node), kEachResult).value;
      return;
    }
    std::vector<Value> inputs = node->inputs;
    for (Value& input : inputs) input = rows_in(input, rows_of(input), kEachResult);
    wholes_[node] = with_inputs(node, std::move(inputs));
  }

  // Joins the fresh rows to the older ones that are read, and stores those that will be read again.
  void keep_history(const Value& node, const Piece& fresh, Track& track) {
    Piece& now = track.steady_in[track.stage] = fresh;
    const int end = track.steady.end, older = fresh.rows.first - track.first_read();
    const int kept = std::max(older, track.read_later.is_empty() ? 0 : end - track.read_later.first);
    if (kept == 0) return;
    // The history has a part for each phase, with the oldest first. That one lines up with this window.
    const Value history = variable(next_name("history"), node, kept * track.phases);
    const int others = kept * (track.phases - 1);
    if (older > 0) {
      now = {stacked({ops::slice_rows(history, kept - older, older), fresh.value}, node->name),
             {track.first_read(), end}};
    }
    Value stored = now.part({end - kept, end});
    if (others > 0) stored = stacked({ops::slice_rows(history, kept, others), stored}, node->name);
    stages_[track.stage].effects.push_back(named(ops::assign(history, stored), node->name));
    for (int later = track.stage + 1; later <= kEachResult; ++later)
      track.steady_in[later] = {history, {end - kept - others, end}};
  }

  static Value variable(const std::string& name, const Value& like, int rows) {
    TensorType type = like->type;
    type.shape[0] = rows;
    return ops::variable(name, type);
  }

  std::string next_name(const char* role) { return fmt::format("stream_{}_{}", role, ++variables_); }

  const Graph& graph_;
  const std::vector<Value>& order_;
  std::map<Value, Track> tracks_;
  std::map<Value, int> running_;   // These steps keep totals, over an input that moves by so many rows.
  int hops_;                       // A stride has this many.
  std::map<Value, Value> wholes_;  // These values are computed whole for each result.
  std::array<Graph, 3> stages_;
  int variables_ = 0;
};

// Names every step, so that each part of it counts toward the same layer as in `run`.
Graph with_layer_names(const Graph& graph) {
  const auto layers = layers_of(schedule(graph), "");
  return rewrite(graph, [&](const Value& node, std::vector<Value> inputs) {
    return inputs.empty() ? node : named(with_inputs(node, std::move(inputs)), layers.at(node.get()));
  });
}

}  // namespace

Slider::Slider(const Graph& window_graph, int stride)
    : graph_(with_layer_names(window_graph)), order_(schedule(graph_)), stride_(stride) {
  motions_[graph_.inputs.at(0)] = {1, rows_of(graph_.inputs[0])};
  const auto moves = [&](const Value& input) { return motions_.contains(input); };
  for (const Value& node : order_) {
    if (std::ranges::none_of(node->inputs, moves)) continue;
    if (const int shift = running_shift(node); shift > 0) {
      running_[node] = shift;
      sliding_.push_back(node);
      continue;
    }
    const std::optional<RowReach> reach = reach_of(node);
    const auto is_in_step = [&](const Value& input) {
      return input->data ||
             (moves(input) && motions_.at(input).period == motions_.at(node->inputs[0]).period);
    };
    if (!reach || node->type.shape[0] == 1 || !std::ranges::all_of(node->inputs, is_in_step)) {
      obstacles_[node] = "its result depends on the whole window";
      continue;
    }
    const int64_t period = int64_t{motions_.at(node->inputs[0]).period} * reach->step;
    RowRange steady = rows_of(node);
    for (const Value& input : node->inputs) {
      if (!input->data) steady = steady.within(rows_reading(motions_.at(input).steady, *reach));
    }
    if (steady.is_empty()) {
      obstacles_[node] = "every row of its result depends on padding";
    } else if (period > INT_MAX || period / std::gcd(period, stride) > kMostPhases) {
      obstacles_[node] = "its steps in time do not line up with the stride";
    } else {
      motions_[node] = {static_cast<int>(period), steady};
      sliding_.push_back(node);
    }
  }
}

int Slider::running_shift(const Value& node) const {
  const auto input = motions_.find(node->inputs[0]);
  if (!node->op->running || input == motions_.end()) return 0;
  const auto [period, steady] = input->second;
  if (stride_ % period != 0 || steady.count() < rows_of(input->first).end) return 0;
  return node->op->running(*node, input->first, stride_ / period, "totals") ? stride_ / period : 0;
}

std::string Slider::obstacle() const {
  for (const Value& node : order_) {
    if (const auto found = obstacles_.find(node); found != obstacles_.end())
      return fmt::format("{}: {}", node->name, found->second);
  }
  return "";
}

int natural_stride(const Graph& window_graph) {
  // Every period divides 0.
  const Slider slider(window_graph, 0);
  int stride = 1;
  for (const Value& step : slider.sliding_steps()) {
    if (slider.motion_of(step).steady.count() > 1) stride = std::max(stride, slider.motion_of(step).period);
  }
  return stride;
}

std::vector<Entry> Slider::entries(size_t steps, int hop) const {
  std::map<Value, Track> tracks;
  const auto add = [&](const Value& value) {
    const auto [period, steady] = motions_.at(value);
    const bool is_each_hop = hop < stride_ && hop % period == 0;
    const int samples = is_each_hop ? hop : stride_, common = std::gcd(samples, period);
    tracks[value] = {steady, is_each_hop ? kEachHop : kEachStride, samples / common, period / common};
  };
  add(graph_.inputs[0]);
  std::map<Value, int> running;
  for (const Value& step : std::span(sliding_).first(steps)) {
    if (running_.contains(step)) {
      running[step] = running_.at(step);
    } else {
      add(step);
    }
  }
  return StageBuilder(graph_, order_, std::move(tracks), std::move(running), stride_ / hop).entries();
}

Program with_stream_entries(Program program, std::vector<Entry> entries, int hop) {
  // They come straight after `run`, since `follow` is planned around them.
  const auto run = std::ranges::find(program.entries, kRunEntry, &Entry::name);
  program.entries.insert(run + 1, entries.begin(), entries.end());
  program.hop = hop;
  return program;
}

Program with_whole_windows(const Program& program) {
  const Value samples = ops::variable(kSamplesVariable, program.entry(kRunEntry).graph.inputs.at(0)->type);
  return with_stream_entries(program, {{kResultEntry, {{}, {stacked({samples}, "window")}}, kRunEntry}},
                             program.stride);
}

}  // namespace motesmith
