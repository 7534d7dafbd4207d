#include "tracking/frame_pictures.h"

#include <fmt/core.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "display/markup.h"

namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, id, left, top, width, height)

namespace {

constexpr int kPicturesOfAClip = 6;

struct FramePicture {
  std::string title, jpeg;  // The file is in Base64.
  int height = 0, width = 0;
  std::vector<Box> objects, tracks;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FramePicture, title, jpeg, height, width, objects, tracks)

std::string in_base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder =
      iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

std::string picture_html(const FramePicture& picture) {
  std::string marks;
  const auto add = [&](const Box& box, const std::string& style, const char* noun) {
    marks += fmt::format(
        R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{} {}</title></rect>)",
        style, box.left, box.top, std::max(box.width, 0.0), std::max(box.height, 0.0), noun, box.id);
  };
  for (const Box& box : picture.objects) add(box, "underlay", "object");
  for (const Box& box : picture.tracks) add(box, fmt::format("hue{}", box.id % 8), "track");
  return element(
      "figure", "plot frame",
      element("figcaption", "", escaped(picture.title)) +
          fmt::format(R"(<svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}">)"
                      R"(<image width="{1}" height="{2}" href="data:image/jpeg;base64,{3}"/>{4}</svg>)",
                      escaped(picture.title), picture.width, picture.height, escaped(picture.jpeg), marks));
}

}  // namespace

void add_frame_pictures(const Clip& clip, const std::vector<int>& shape, const Boxes& tracks,
                        TestResult& test) {
  const Footage& footage = clip.sequence->footage;
  const int count = std::min(kPicturesOfAClip, clip.length());
  for (int i = 0; i < count; ++i) {
    const int at = (2 * i + 1) * clip.length() / (2 * count);
    FramePicture picture{fmt::format("{}, frame {}", clip.sequence->name, clip.first + at + 1),
                         in_base64(jpeg_of(footage.frames[clip.first + at], shape)), shape[0], shape[1]};
    for (const Box& box : clip.truth()[at]) picture.objects.push_back(footage.in_input(box));
    for (const Box& box : tracks[at]) picture.tracks.push_back(footage.in_input(box));
    test.plots["frames"].push_back(picture);
  }
}

std::string frame_pictures(const TestResult& test) {
  return gallery("Test frames",
                 "These are evenly spaced. True boxes are dashed, and each track has a colour.",
                 stored_list<FramePicture>(test.plots, "frames"), picture_html);
}

}  // namespace motesmith
