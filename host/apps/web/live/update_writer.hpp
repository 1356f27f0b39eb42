#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/apps/web/live/client_camera.hpp"
#include "host/apps/web/live/fields.hpp"
#include "host/apps/web/live/frame_encoder.hpp"

namespace wl::live {

using Graph = std::vector<GraphPoint>;

/// What a board painted for one client.
struct Painting {
  std::uint64_t request = 0;  ///< Counts the client's `view` commands, whose serials need not differ.
  ClientCamera camera;
  int states = 2;
  std::shared_ptr<const std::vector<Shade>> shades;  ///< Of `camera.camera.view()`.
};

/// What a client should now have. Any part may be left out, or be as it was.
struct News {
  Fields fields;
  std::shared_ptr<const Graph> graph;
  std::optional<Painting> painting;
  Notices notices;
  bool must_send = false;  ///< Even if nothing has changed.

  [[nodiscard]] bool empty() const {
    return fields.empty() && !graph && !painting && notices.all().empty() && !must_send;
  }
};

/// Remembers what one client has been sent, and leaves that out of its updates.
class UpdateWriter {
 public:
  /// The update with this `seq`. Absent if it would say nothing.
  std::optional<std::string> write(std::uint64_t seq, const News& news);

 private:
  void add_graph(std::string& members, const std::shared_ptr<const Graph>& graph);
  /// Returns the payload.
  std::string add_frame(std::string& members, const Painting& painting);

  Fields sent_;
  std::shared_ptr<const Graph> graph_ = std::make_shared<Graph>();
  FrameEncoder encoder_;
  std::uint64_t request_ = 0;
  Camera camera_;
};

}  // namespace wl::live
