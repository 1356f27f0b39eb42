#include "host/io/images/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "host/io/images/png.hpp"
#include "host/io/input/unicode.hpp"

namespace wl {
namespace {

std::string svg_text_element(std::string_view name, std::string_view words) {
  if (words.empty()) return "";
  std::string escaped;
  for (const char c : input::printable_line(words)) {
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
    // XML has no way to write U+FFFE and U+FFFF, so they become U+FFFD.
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) escaped.back() = '\xBD';
  }
  return fmt::format("<{0}>{1}</{0}>\n", name, escaped);
}

std::string svg_base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string digits;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    std::size_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < three.size() ? static_cast<std::uint8_t>(three[i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) digits += i <= three.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return digits;
}

/// The cells of one colour. Each run in a row is a line one cell thick, such as "m2 0h3".
class SvgRuns {
 public:
  void add(int left, int right, int y) {
    constexpr std::size_t kLongestPath = std::size_t{1} << 20;  // XML parsers refuse an attribute of 10 MB.
    if (paths_.empty() || (y != y_ && paths_.back().size() > kLongestPath)) {
      paths_.push_back(fmt::format("M{} {}.5h{}", left, y, right - left));
    } else {
      fmt::format_to(std::back_inserter(paths_.back()), "m{} {}h{}", left - x_, y - y_, right - left);
    }
    x_ = right;
    y_ = y;
  }

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::vector<std::string> paths_;
  int x_ = 0;
  int y_ = 0;
};

std::string svg_cells(const Picture& samples, const Palette& palette) {
  std::map<Tone, SvgRuns> runs;
  const auto [width, height] = samples.size;
  auto row = samples.tones.begin();
  for (int y = 0; y < height; ++y, row += width) {
    for (int left = 0, right = 0; left < width; left = right) {
      while (right < width && row[right] == row[left]) ++right;
      if (row[left] != 0) runs[row[left]].add(left, right, y);
    }
  }
  std::string shapes;
  for (const auto& [tone, of_tone] : runs) {
    for (const std::string& path : of_tone.paths()) {
      shapes += fmt::format("<path stroke=\"{}\" d=\"{}\"/>\n", colour_text(palette[tone]), path);
    }
  }
  return shapes;
}

/// A line of one pixel along each edge of every cell.
std::string svg_cell_edges(const Framing& framing, Rgb colour) {
  const View& view = framing.view;
  std::string path;
  for (int y = 0; y <= view.height; ++y) path += fmt::format("M0 {}h{}", y, view.width);
  for (int x = 0; x <= view.width; ++x) path += fmt::format("M{} 0v{}", x, view.height);
  return fmt::format("<path stroke=\"{}\" stroke-width=\"{:.4g}\" stroke-linecap=\"square\" d=\"{}\"/>\n",
                     colour_text(colour), 1.0 / framing.cell_pixels, path);
}

}  // namespace

std::string encode_svg(const Picture& samples, const Framing& framing, const Theme& theme, std::string_view title,
                       std::string_view description) {
  const Palette palette = samples.palette(theme);
  std::string shapes;
  if (framing.view.level == 0) {
    shapes = svg_cells(samples, palette);
  } else {
    shapes = fmt::format(
        "<image width=\"{}\" height=\"{}\" style=\"image-rendering:pixelated\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"data:image/png;base64,{}\"/>\n",
        samples.size.width, samples.size.height, svg_base64(encode_png(samples, theme)));
  }
  if (framing.edges != CellEdges::None) {
    shapes += svg_cell_edges(framing, framing.edges == CellEdges::Lines ? grid_line_colour(theme) : palette[0]);
  }
  // A cell's edge is the middle of the pixel that its line or gap takes in a PNG.
  const double shift = framing.edges == CellEdges::None ? 0 : -0.5;
  const auto [left, top] = framing.first_pixel();
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n{2}{3}"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"{4}\"/>\n"
      "<g transform=\"translate({5} {6}) scale({7})\" fill=\"none\">\n{8}</g>\n</svg>\n",
      framing.size.width, framing.size.height, svg_text_element("title", title), svg_text_element("desc", description),
      colour_text(palette[0]), left + shift, top + shift, framing.cell_pixels, shapes);
}

}  // namespace wl
