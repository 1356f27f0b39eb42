#include "host/apps/web/live/update_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wl::live {
namespace {

void add_member(std::string& members, std::string_view name, std::string_view value) {
  members += fmt::format(R"(,"{}":{})", name, value);
}

}  // namespace

std::optional<std::string> UpdateWriter::write(std::uint64_t seq, const News& news) {
  std::string members;
  for (const auto& [name, field] : news.fields) {
    const Field last = std::exchange(sent_[name], field);
    if (last != field && (!last || *last != *field)) add_member(members, name, *field);
  }
  if (news.graph) add_graph(members, news.graph);
  if (!news.notices.all().empty()) add_member(members, "notices", notices_json(news.notices.all()));
  const std::string payload = news.painting ? add_frame(members, *news.painting) : "";
  if (members.empty() && !news.must_send) return std::nullopt;
  return binary_message(fmt::format(R"({{"type":"update","seq":{}{}}})", seq, members), payload);
}

void UpdateWriter::add_graph(std::string& members, const std::shared_ptr<const Graph>& graph) {
  const auto [old_begin, new_begin] = std::ranges::mismatch(*graph_, *graph);
  const auto [old_end, new_end] = std::mismatch(graph_->rbegin(), std::reverse_iterator(old_begin), graph->rbegin(),
                                                std::reverse_iterator(new_begin));
  const std::span<const GraphPoint> added(new_begin, new_end.base());
  if (const std::size_t removed = old_end.base() - old_begin; removed != 0 || !added.empty()) {
    add_member(members, "graph", graph_json(old_begin - graph_->begin(), removed, added));
  }
  graph_ = graph;
}

std::string UpdateWriter::add_frame(std::string& members, const Painting& painting) {
  const Camera& camera = painting.camera.camera;
  const View view = camera.view();
  FrameChange change = encoder_.encode(view, *painting.shades, painting.states);
  const bool aimed_anew = painting.request != request_ || camera != camera_;
  if (aimed_anew || !change.payload.empty()) {
    const bool tell = aimed_anew && painting.camera.moved;
    add_member(members, "frame",
               frame_json(painting.camera.serial, view, change.shift, tell ? std::optional(camera) : std::nullopt));
  }
  request_ = painting.request;
  camera_ = camera;
  return std::move(change.payload);
}

}  // namespace wl::live
