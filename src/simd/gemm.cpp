#include "simd/gemm.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "simd/workspace.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/gemm.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {
namespace {

using Offsets = std::span<const Gemm::Offset>;

// A tile keeps this many sums in registers. AVX-512 has 32 registers, and the other instruction sets have 16.
constexpr int kSums = kLanes >= 16 ? 24 : 12;
// Each row of a tile needs a general register for its address. Over eight rows repay that only with AVX-512.
constexpr int kMostTileRows = kLanes >= 16 ? 12 : 8;

struct Operands {
  const Gemm::Description& product;
  Offsets rows, steps;
  const float *a, *b, *bias;
  float* c;
};

// A tile walks through its steps with a class like this one.
class Float32 {
 public:
  Float32(const Operands& on, int column, int /*width*/)
      : step_(on.steps.data()), end_(step_ + on.steps.size()), b_(on.b + column) {}

  bool is_done() const { return step_ == end_; }
  ptrdiff_t a() const { return step_->a; }
  const float* b() const { return b_ + step_->other; }
  void advance() { ++step_; }
  static HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector sum) { return hn::MulAdd(a, b, sum); }

 private:
  const Gemm::Offset *step_, *end_;
  const float* b_;
};

// Computes a block of c of `height` rows and `width` vectors.
template <class Numbers, int height, int width>
HWY_NOINLINE void tile(const Operands& on, const Gemm::Offset* rows, int column) {
  const Tag tag;
  Vector sums[height][width];
  if (on.product.accumulates) {
    const float* c = on.c + column;
#pragma GCC unroll 12
    for (int r = 0; r < height; ++r) {
#pragma GCC unroll 3
      for (int v = 0; v < width; ++v) sums[r][v] = hn::LoadU(tag, c + rows[r].other + v * kLanes);
    }
  } else {
#pragma GCC unroll 3
    for (int v = 0; v < width; ++v) {
      const Vector start = on.bias ? hn::LoadU(tag, on.bias + column + v * kLanes) : all(0);
#pragma GCC unroll 12
      for (int r = 0; r < height; ++r) sums[r][v] = start;
    }
  }
  const float* a[height];
#pragma GCC unroll 12
  for (int r = 0; r < height; ++r) a[r] = on.a + rows[r].a;

  for (Numbers step(on, column, width); !step.is_done(); step.advance()) {
    const float* b = step.b();
    const ptrdiff_t offset = step.a();
    Vector from_b[width];
#pragma GCC unroll 3
    for (int v = 0; v < width; ++v) from_b[v] = hn::LoadU(tag, b + v * kLanes);
#pragma GCC unroll 12
    for (int r = 0; r < height; ++r) {
      const Vector from_a = all(a[r][offset]);
#pragma GCC unroll 3
      for (int v = 0; v < width; ++v) sums[r][v] = Numbers::multiply_add(from_a, from_b[v], sums[r][v]);
    }
  }

  const Vector floor = all(on.product.relu ? 0 : -INFINITY);
  const auto store = [&, c = on.c + column ](auto last) __attribute__((always_inline)) HWY_ATTR {
#pragma GCC unroll 12
    for (int r = 0; r < height; ++r) {
      float* to = c + rows[r].other;
#pragma GCC unroll 3
      for (int v = 0; v + 1 < width; ++v) hn::StoreU(hn::Max(floor, sums[r][v]), tag, to + v * kLanes);
      last.put(to, hn::Max(floor, sums[r][width - 1]));
    }
  };
  constexpr int kLast = (width - 1) * kLanes;
  const int in_last = on.product.columns - column - kLast;
  in_last < kLanes ? store(Lanes<true>{kLast, in_last}) : store(Lanes<false>{kLast, kLanes});
}

template <class Numbers, int width>
void strip(const Operands& on, int column) {
  constexpr size_t kTall = HWY_MIN(kSums / width, kMostTileRows), kMiddling = (2 * kTall + 2) / 3,
                   kShort = (kTall + 2) / 3;
  Offsets rows = on.rows;
  for (; rows.size() >= kTall; rows = rows.subspan(kTall))
    tile<Numbers, kTall, width>(on, rows.data(), column);
  if (rows.empty()) return;
  // The last row is repeated to fill the last tile.
  Gemm::Offset last[kTall];
  for (size_t r = 0; r < kTall; ++r) last[r] = rows[std::min(r, rows.size() - 1)];
  if (rows.size() > kMiddling) return tile<Numbers, kTall, width>(on, last, column);
  rows.size() > kShort ? tile<Numbers, kMiddling, width>(on, last, column)
                       : tile<Numbers, kShort, width>(on, last, column);
}

int vectors_in(int count) { return (count + kLanes - 1) / kLanes; }

// `body` gets each strip's first column, and its width in vectors as a constant.
template <class Body>
HWY_INLINE void for_strips(int columns, Body body) {
  int column = 0, left = vectors_in(columns);
  if (left == 1) return body(0, std::integral_constant<int, 1>());
  for (; left != 0 && left != 3; left -= 2, column += 2 * kLanes)
    body(column, std::integral_constant<int, 2>());
  if (left == 3) body(column, std::integral_constant<int, 3>());
}

template <class Numbers>
void strips(const Operands& on) {
  for_strips(on.product.columns,
             [&](int column, auto width) HWY_ATTR { strip<Numbers, width()>(on, column); });
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

// Each lane holds two bfloat16 numbers, and adds both their products. Highway 1.0 lacks this instruction.
// Loads limit a narrow tile, so each strip of b lies in the order of the steps, and a negative offset ends
// them.
class Bfloat16Pairs {
 public:
  Bfloat16Pairs(const Operands& on, int column, int width)
      : step_(on.steps.data()),
        b_(on.b + column * std::ssize(on.steps)),
        a_(step_->a),
        pitch_(width * kLanes) {}

  bool is_done() const { return a_ < 0; }
  ptrdiff_t a() const { return a_; }
  const float* b() const { return b_; }
  void advance() {
    a_ = (++step_)->a;
    b_ += pitch_;
    // Otherwise g++ spends a second register on the offset, and keeps a row's address in a vector register.
    asm("" : "+r"(a_), "+r"(step_), "+r"(b_));
  }
  static HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector sum) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(b.raw), "v"(a.raw));
    return sum;
  }

 private:
  const Gemm::Offset* step_;
  const float* b_;
  ptrdiff_t a_, pitch_;
};

HWY_INLINE Vector as_pairs(Vector first, Vector second) {
  const hn::RebindToUnsigned<Tag> words;
  const auto rounded = [&](Vector x)
                           HWY_ATTR { return hn::Add(hn::BitCast(words, x), hn::Set(words, 0x8000)); };
  return hn::BitCast(
      Tag(), hn::OrAnd(hn::ShiftRight<16>(rounded(first)), rounded(second), hn::Set(words, 0xFFFF0000)));
}

// Does two steps at once wherever they are as far apart in a as the first two are. Each value of a is paired
// with the one that far on, so the offsets into a stay as they are.
class PairedSteps {
 public:
  static HWY_NOINLINE PairedSteps& of_this_thread() {
    thread_local PairedSteps paired;
    return paired;
  }

  // True if the products that it saves outweigh the pairing, which takes about four products a vector.
  static bool is_quicker(const Operands& on, int a_floats) {
    if (on.steps.size() < 2 || on.steps[1].a <= on.steps[0].a) return false;
    const int64_t b_vectors = std::ssize(on.steps) / 2 * vectors_in(on.product.columns);
    return std::ssize(on.rows) * b_vectors > 6 * (b_vectors + vectors_in(a_floats));
  }

  HWY_NOINLINE void pair_b(const Operands& on) {
    const Offsets steps = on.steps;
    const int distance = distance_ = steps[1].a - steps[0].a;
    if (steps_.size() <= steps.size()) {
      steps_.resize(steps.size() + 1);
      partners_.resize(steps.size());
    }
    Gemm::Offset* pairs = steps_.data();
    int* partners = partners_.data();
    ptrdiff_t count = 0;
    for (size_t i = 0; i < steps.size(); ++i, ++count) {
      pairs[count] = steps[i];
      const bool has_partner = i + 1 < steps.size() && steps[i + 1].a - steps[i].a == distance;
      partners[count] = has_partner ? steps[++i].other : -1;
    }
    pairs[count].a = -1;
    paired_ = Offsets(pairs, count);
    float* out = b_ = b_memory_.floats(count * vectors_in(on.product.columns) * kLanes);
    for_strips(on.product.columns, [&](int column, auto width) HWY_ATTR {
      const float* b = on.b + column;
      for (ptrdiff_t i = 0; i < count; ++i) {
        const int first = pairs[i].other, second = partners[i];
        for (int at = 0; at < width() * kLanes; at += kLanes, out += kLanes) {
          const Vector partner = second < 0 ? all(0) : hn::LoadU(Tag(), b + second + at);
          hn::Store(as_pairs(hn::LoadU(Tag(), b + first + at), partner), Tag(), out);
        }
      }
    });
  }

  HWY_NOINLINE void multiply(const Operands& on, int a_floats) {
    float* a = a_memory_.floats(a_floats);
    const float *firsts = on.a, *seconds = on.a + distance_;
    // Memory past the end of a may hold a NaN, which even a factor of zero would pass on.
    const int with_partner = a_floats - distance_;
    int at = 0;
#pragma GCC unroll 2
    for (; at <= with_partner - kLanes; at += kLanes)
      hn::Store(as_pairs(hn::LoadU(Tag(), firsts + at), hn::LoadU(Tag(), seconds + at)), Tag(), a + at);
    for (; at < a_floats; at += kLanes) {
      const Vector partner = at < with_partner ? Lanes<true>{at, with_partner - at}.get(seconds) : all(0);
      hn::Store(as_pairs(hn::LoadU(Tag(), firsts + at), partner), Tag(), a + at);
    }
    strips<Bfloat16Pairs>({on.product, on.rows, paired_, a, b_, on.bias, on.c});
  }

 private:
  Workspace a_memory_, b_memory_;
  Gemm::Offsets steps_;
  std::vector<int> partners_;  // These are offsets into b, or -1 for a step that has no partner.
  Offsets paired_;
  float* b_ = nullptr;
  int distance_ = 0;
};

#endif

}  // namespace

void multiply_groups(const Gemm::Description& group, int group_size, const float* a, const float* b,
                     const float* bias, float* c, int examples, [[maybe_unused]] bool in_bfloat16) {
  [[maybe_unused]] bool has_paired_b = false;
  for (ptrdiff_t first = 0; first < examples; first += group_size) {
    const int count = static_cast<int>(HWY_MIN(group_size, examples - first));
    Operands on{group, group.rows, group.steps, group.a.holding(a + first * group.a.floats(), count), b,
                bias,  c};
    Offsets& of_examples = group.sums_examples ? on.steps : on.rows;
    if (count < group_size) of_examples = of_examples.first(of_examples.size() / group_size * count);
    if (group.sums_examples) {
      on.b += first * group.example_floats;
    } else {
      on.c += first * group.example_floats;
    }
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // The first group decides, so that an example's result does not depend on its place in the batch.
    const int a_floats = count * group.a.padded_floats();
    if (first == 0 || group.sums_examples) in_bfloat16 = in_bfloat16 && PairedSteps::is_quicker(on, a_floats);
    if (in_bfloat16) {
      PairedSteps& paired = PairedSteps::of_this_thread();
      if (!has_paired_b) paired.pair_b(on);
      has_paired_b = !group.sums_examples;
      paired.multiply(on, a_floats);
      continue;
    }
#endif
    strips<Float32>(on);
  }
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith {
namespace simd {

DISPATCHED(multiply_groups,
           (const Gemm::Description& group, int group_size, const float* a, const float* b, const float* bias,
            float* c, int examples, bool in_bfloat16),
           group, group_size, a, b, bias, c, examples, in_bfloat16)

}  // namespace simd

Gemm::Gemm(Description one) : group_(std::move(one)) {
  // A group's a should leave most of the L1 cache free. With more rows or steps than this, tiles are full
  // enough, and their start and end take little of the time.
  constexpr int kGroupFloats = 4096, kEnoughOffsets = 192, kFewestOffsets = 32;
  Offsets& of_examples = group_.sums_examples ? group_.steps : group_.rows;
  const int each = std::max(static_cast<int>(of_examples.size()), 1);
  // An example that is too large for the cache still needs others beside it to fill a tile.
  const int least = (kFewestOffsets + each - 1) / each;
  examples_ = std::max(least, std::min(kGroupFloats / group_.a.padded_floats(), kEnoughOffsets / each));
  of_examples = repeated(of_examples, examples_, {group_.a.padded_floats(), group_.example_floats});
}

void Gemm::run(const float* a, const float* b, const float* bias, float* c, int examples,
               bool allows_bfloat16) const {
  simd::multiply_groups(group_, examples_, a, b, bias, c, examples, allows_bfloat16 && has_fast_bfloat16());
}

Gemm::Offsets repeated(const Gemm::Offsets& offsets, int count, Gemm::Offset step) {
  Gemm::Offsets copies;
  copies.reserve(offsets.size() * count);
  for (int i = 0; i < count; ++i) {
    for (const Gemm::Offset& offset : offsets)
      copies.push_back({offset.a + i * step.a, offset.other + i * step.other});
  }
  return copies;
}

Gemm::Description plain_product(int rows, int depth, int columns) {
  return {.rows = repeated({{}}, rows, {depth, columns}),
          .steps = repeated({{}}, depth, {1, columns}),
          .columns = columns,
          .a = {.rows = rows, .channels = depth},
          .example_floats = rows * columns};
}

// Intel's cores have the instruction too, but issue it half as often as a float32 one.
bool has_fast_bfloat16() {
#if HWY_ARCH_X86
  return __builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd");
#else
  return false;
#endif
}

}  // namespace motesmith
#endif
