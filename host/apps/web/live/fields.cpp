#include "host/apps/web/live/fields.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/apps/web/live/limits.hpp"
#include "host/io/formats/builtin.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/images/state_colours.hpp"
#include "host/model/rules/look.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/speed.hpp"

namespace wl::live {
namespace {

using nlohmann::json;

std::string json_text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

json colour_list(std::span<const Rgb> colours) {
  json list = json::array();
  for (const Rgb colour : colours) list.push_back(colour_text(colour));
  return list;
}

json rect_value(const std::optional<BigRect>& rect) {
  if (!rect) return nullptr;
  return json::array({rect->x.get_str(), rect->y.get_str(), rect->width.get_str(), rect->height.get_str()});
}

/// As `--grid` takes it.
std::string grid_words(const Grid& grid) {
  if (!grid.bounded()) return "infinite";
  const bool plain = grid.topology == Topology::Plane || grid.topology == Topology::Torus;
  if (!plain || grid.shift_x != 0 || grid.shift_y != 0) return grid.suffix().substr(1);
  return fmt::format("{}:{}x{}", grid.topology == Topology::Torus ? "torus" : "plane", grid.width, grid.height);
}

const char* tiling_word(Tiling tiling) {
  return tiling == Tiling::Square ? "square" : tiling == Tiling::Hexagonal ? "hexagonal" : "triangular";
}

void add_editing_choices(json& hello) {
  for (int notch = 0; notch <= Speed::kFastest; ++notch) hello["speeds"].push_back(Speed(notch).label());
  for (const BuiltinPattern& builtin : builtin_patterns()) {
    const Notes notes = read_pattern(builtin.rle, {.rule_search = {.files = false}}).notes;
    hello["patterns"].push_back({{"name", builtin.name},
                                 {"title", notes.name},
                                 {"description", notes.comments.empty() ? "" : notes.comments.front()}});
  }
  for (const NamedRule& rule : named_rules()) hello["rules"].push_back(rule.name);
}

json search_rows(std::span<const SearchRow> rows, const SoupSeries& series) {
  json list = json::array();
  for (const auto& [row, name, rle] : rows) {
    const auto& [code, sightings] = *row;
    list.push_back({{"code", code},
                    {"name", name},
                    {"count", std::to_string(sightings.count)},
                    {"soup", sightings.soups.empty() ? "" : series.id(sightings.soups.front())},
                    {"rle", rle}});
  }
  return list;
}

}  // namespace

std::string hello_json(std::string_view mode, bool can_edit) {
  json hello{{"type", "hello"}, {"mode", mode}, {"can_edit", can_edit}};
  for (const Theme& theme : themes()) {
    hello["themes"].push_back({{"name", theme.name},
                               {"dark", theme.dark},
                               {"background", colour_text(theme.background)},
                               {"outside", colour_text(theme.outside)},
                               {"accent", colour_text(theme.accent)},
                               {"trail", colour_text(theme.trail)},
                               {"ramp", colour_list(theme.ramp)}});
  }
  hello["speeds"] = hello["patterns"] = hello["rules"] = json::array();
  if (can_edit) add_editing_choices(hello);
  hello["limits"] = {{"view_side", kViewSide},
                     {"view_pixels", kViewPixels},
                     {"min_zoom", Camera::kMinZoom},
                     {"max_zoom", Camera::kMaxZoom},
                     {"stroke_points", kStrokePoints},
                     {"stroke_cells", kStrokeCells},
                     {"upload_bytes", kLongestLiveMessage},
                     {"download_bytes", kDownloadBytes},
                     {"soup_side", kSoupSide},
                     {"digits", kDigits}};
  return json_text(hello);
}

std::string board_json(const BoardLabel& label, const JobReading& board) {
  std::vector<std::string> notes;
  if (label.notes) {
    notes = comments_to_show(label.notes->comments);
    if (!label.notes->author.empty()) notes.insert(notes.begin(), shortened(label.notes->author, kMostLineBytes));
  }
  json state_names = json::array();
  for (const std::string& name : board.rule.look().state_names) state_names.push_back(shortened(name, kMostLineBytes));
  return json_text({{"id", label.id},
                    {"name", label.name},
                    {"notes", notes},
                    {"rule", board.rule.name()},
                    {"states", board.rule.shape().states},
                    {"state_names", state_names},
                    {"tiling", tiling_word(board.rule.look().tiling)},
                    {"grid", grid_words(board.grid)},
                    {"grid_rect", rect_value(BigRect::from(Rect::centred(board.grid.width, board.grid.height)))},
                    {"backend", engine_info(board.backend).label}});
}

std::string colours_json(const Rule& rule) {
  json all;
  for (const Theme& theme : themes()) {
    RuleColours colours;
    colours.update(theme, rule);
    std::vector<Rgb> states(rule.shape().states);
    for (std::size_t state = 0; state < states.size(); ++state)
      states[state] = colours.of_state(static_cast<State>(state));
    all[std::string(theme.name)] = {{"palette", colour_list(colours.palette())}, {"states", colour_list(states)}};
  }
  return json_text(all);
}

std::string status_json(const JobReading& board, const Timeline::Span& span, double rate) {
  return json_text({{"generation", board.generation.get_str()},
                    {"population", board.census.population.get_str()},
                    {"bounds", rect_value(board.census.bounds)},
                    {"first", span.first.get_str()},
                    {"last", span.last.get_str()},
                    {"rate", rate}});
}

std::string playback_json(const PlaybackFacts& playback) {
  return json_text({{"running", playback.running},
                    {"speed", playback.notch},
                    {"step", std::to_string(Speed(playback.notch).step())},
                    {"busy", playback.busy.empty() ? json() : json(playback.busy)},
                    {"can_undo", playback.can_undo},
                    {"can_redo", playback.can_redo}});
}

std::string ranks_json(std::span<const RankReading> ranks, std::span<const double> rates) {
  json list = json::array();
  for (const RankReading& rank : ranks) {
    list.push_back({{"rank", rank.rank},
                    {"host", rank.host},
                    {"rect", rect_value(rank.rect)},
                    {"population", rank.population.get_str()},
                    {"rate", rates[list.size()]}});
  }
  return json_text(list);
}

std::string search_json(const SearchFacts& search) {
  const auto& [subject, findings, seconds] = search.state;
  json longest = json::array();
  for (const LongLivedSoup& soup : findings.longest) {
    longest.push_back({{"soup", subject.series.id(soup.number)}, {"lifespan", soup.lifespan}});
  }
  return json_text({{"rule", subject.rule.name()},
                    {"symmetry", subject.series.symmetry.name},
                    {"root", subject.series.root},
                    {"soups", std::to_string(findings.soups)},
                    {"target", search.target ? json(std::to_string(*search.target)) : json()},
                    {"seconds", seconds},
                    {"rate", search.rate},
                    {"objects", std::to_string(findings.object_count())},
                    {"kinds", findings.objects.size()},
                    {"unsettled", std::to_string(findings.unsettled.count)},
                    {"running", search.running},
                    {"common", search_rows(search.common, subject.series)},
                    {"rare", search_rows(search.rare, subject.series)},
                    {"longest", longest}});
}

std::string notices_json(std::span<const Notice> notices) {
  json list = json::array();
  for (const Notice& notice : notices) {
    const char* const kind = notice.kind == Notice::Kind::Error     ? "error"
                             : notice.kind == Notice::Kind::Warning ? "warning"
                                                                    : "info";
    list.push_back({{"kind", kind}, {"text", notice.text}});
  }
  return json_text(list);
}

std::string graph_json(std::size_t at, std::size_t remove, std::span<const GraphPoint> add) {
  json points = json::array();
  for (const auto& [generation, population] : add) {
    points.push_back(json::array({generation.get_str(), population.get_str()}));
  }
  return json_text({{"at", at}, {"remove", remove}, {"add", points}});
}

std::string frame_json(std::int64_t serial, const View& view, std::optional<Point> shift,
                       const std::optional<Camera>& camera) {
  json frame{{"view", serial},
             {"x", view.x.get_str()},
             {"y", view.y.get_str()},
             {"level", view.level},
             {"width", view.width},
             {"height", view.height},
             {"shift", shift ? json::array({shift->x, shift->y}) : json()}};
  if (camera) {
    const Spot middle = camera->spot_at(camera->middle());
    frame["camera"] = {{"x", middle.x.get_str()}, {"y", middle.y.get_str()}, {"zoom", camera->zoom()}};
  }
  return json_text(frame);
}

std::string binary_message(std::string_view header, std::string_view payload) {
  std::string message;
  message.reserve(4 + header.size() + payload.size());
  for (int shift = 0; shift < 32; shift += 8) message.push_back(static_cast<char>(header.size() >> shift));
  message.append(header).append(payload);
  return message;
}

std::string file_message(const std::string& name, std::string_view format, std::string_view contents) {
  return binary_message(json_text({{"type", "file"}, {"name", name}, {"format", format}}), contents);
}

}  // namespace wl::live
