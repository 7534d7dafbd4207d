#include "simd/layout.h"

#include "simd/workspace.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/layout.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {

// It writes whole vectors in ascending order, so whatever runs past a line is written again afterwards.
void pad(const PaddedImage& image, const float* from, int count, float* out) {
  const ptrdiff_t line = image.columns * image.channels, pitch = image.width * image.channels;
  float* written = out;
  const auto clear_until = [&](const float* end) HWY_ATTR {
    for (; written < end; written += kLanes) hn::StoreU(all(0), Tag(), written);
  };
  for (int i = 0; i < count; ++i, out += image.padded_floats()) {
    float* to = out + image.top * pitch + image.left * image.channels;
    for (int row = 0; row < image.rows; ++row, from += line, to += pitch) {
      clear_until(to);
      for (ptrdiff_t at = 0; at < line; at += kLanes) hn::StoreU(hn::LoadU(Tag(), from + at), Tag(), to + at);
      written = to + line;
    }
  }
  clear_until(out);
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith {
namespace simd {

DISPATCHED(pad, (const PaddedImage& image, const float* from, int count, float* out), image, from, count, out)

}  // namespace simd

const float* PaddedImage::holding(const float* images, int count) const {
  if (!has_padding()) return images;
  thread_local simd::Workspace workspace;
  float* padded = workspace.floats(static_cast<size_t>(count) * padded_floats());
  simd::pad(*this, images, count, padded);
  return padded;
}

}  // namespace motesmith
#endif
