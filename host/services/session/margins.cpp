#include "host/services/session/margins.hpp"

#include "host/io/formats/writers.hpp"
#include "host/io/input/grammar.hpp"

namespace wl {
namespace {

/// The position in a line "#CXRLE Pos=x,y".
std::optional<Point> position_in(std::string_view line) {
  if (!text::take(line, "#cxrle pos=")) return std::nullopt;
  return input::parse_coordinates(input::take_word(line));
}

}  // namespace

std::string rle_with_margins(const Pattern& pattern, const Rect& box) {
  std::string rle;
  const formats::TextSink sink = [&rle](std::string_view piece) { rle += piece; };
  formats::TextOut out(sink);
  formats::FlatCells cells(pattern);
  cells.box = box;
  cells.census.bounds = BigRect::from(box);
  formats::write_rle(out, pattern, cells);
  out.flush();
  return rle;
}

Rect box_with_margins(std::string_view text, const Grid& grid, const Rect& live) {
  std::optional<Point> corner;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    const std::string_view line = text::trim(text.substr(0, length).substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(length);
    if (line.empty() || input::is_comment(line)) {
      if (const std::optional<Point> position = position_in(line)) corner = position;
      continue;
    }
    const std::optional<input::RleHeader> header = input::parse_rle_header(line);
    if (!header || std::max(header->size.width, header->size.height) > kMaxCoordinate) break;
    const Rect unplaced = grid.bounded() ? Rect::centred(header->size.width, header->size.height) : Rect{};
    const Rect box =
        Rect::at(corner.value_or(Point{unplaced.left, unplaced.top}), header->size.width, header->size.height);
    return live.clipped(box) == live ? box.clipped(grid.bounds()) : live;
  }
  return live;
}

}  // namespace wl
