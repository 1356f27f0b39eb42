// A client written from docs/browser-protocol.md, with no sockets.
#pragma once

#include <gmock/gmock.h>
#include <zlib.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>

#include "host/apps/web/live/live.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/images/state_colours.hpp"
#include "tests/support/reference.hpp"

namespace wl {

using PageJson = nlohmann::json;

inline const BackendOptions kOneThread{.kind = BackendKind::Cpu, .threads = 1};

/// The samples that frames add up to.
struct DecodedFrame {
  View view;
  std::vector<Tone> tones;

  void apply(const View& next, std::optional<Point> shift, const std::string& payload) {
    std::vector<Tone> made(static_cast<std::size_t>(next.width) * next.height);
    for (std::int64_t y = 0; shift && y < next.height; ++y) {
      for (std::int64_t x = 0; x < next.width; ++x) {
        const Point from{x + shift->x, y + shift->y};
        if (!Rect{0, 0, view.width, view.height}.contains(from)) continue;
        made[y * next.width + x] = tones[from.y * view.width + from.x];
      }
    }
    std::vector<Bytef> runs(2 * made.size() + 16);
    uLongf size = payload.empty() ? 0 : runs.size();
    if (!payload.empty()) {
      ASSERT_EQ(uncompress(runs.data(), &size, reinterpret_cast<const Bytef*>(payload.data()), payload.size()), Z_OK);
    }
    std::size_t read = 0;
    const auto number = [&] {
      std::size_t value = 0;
      for (int bits = 0;; bits += 7) {
        value |= std::size_t{runs.at(read) & 0x7FU} << bits;
        if (runs[read++] < 0x80) return value;
      }
    };
    for (std::size_t at = 0; read < size;) {
      at += number();
      for (std::size_t count = number(); count > 0; --count) made.at(at++) = runs.at(read++);
    }
    view = next;
    tones = std::move(made);
  }

  /// Of a two-state board at level 0.
  [[nodiscard]] Cells cells() const {
    Cells live;
    for (std::int64_t i = 0; i < std::ssize(tones); ++i) {
      if (tones[i] != 0) live.set({view.x.get_si() + i % view.width, view.y.get_si() + i / view.width});
    }
    return live;
  }
};

inline std::vector<Tone> painted_tones(const Backend& board, const View& view) {
  std::vector<Shade> shades(static_cast<std::size_t>(view.width) * view.height);
  board.paint(view, shades);
  const std::vector<Tone> curve = rule_tone_curve(view.level, board.shape().states);
  std::vector<Tone> tones(shades.size());
  std::ranges::transform(shades, tones.begin(), [&curve](Shade shade) { return curve[shade]; });
  return tones;
}

inline PageJson view_message(std::int64_t x = 0, std::int64_t y = 0, double zoom = 0, const char* mode = "fixed") {
  return {{"type", "view"},
          {"serial", 1},
          {"x", std::to_string(x << 20)},
          {"y", std::to_string(y << 20)},
          {"zoom", zoom},
          {"width", 120},
          {"height", 90},
          {"mode", mode}};
}

/// It reads messages only while the test waits on it. In between, it is a stalled client.
class TestPage {
 public:
  explicit TestPage(Live& live, bool may_edit = true)
      : client_(live.connect(may_edit, [this](std::string message, bool binary) {
          const std::scoped_lock lock(mutex_);
          unread_.emplace_back(std::move(message), binary);
          arrived_.notify_one();
        })) {
    read_next();
  }

  void send(const PageJson& command) { client_->receive(command.dump(), false); }
  void send_bytes(std::string message, bool binary) { client_->receive(std::move(message), binary); }

  /// Sends a command, and waits until it is done. Returns its error, or nothing.
  std::string attempt(PageJson command, const std::optional<std::string>& payload = {}) {
    command["id"] = ++last_id_;
    std::string message = command.dump();
    if (payload) {
      const auto length = static_cast<std::uint32_t>(message.size());
      message = std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + message + *payload;
    }
    errors.clear();
    send_bytes(std::move(message), payload.has_value());
    await([this] { return state["done"] == last_id_; });
    return errors;
  }

  void obey(const PageJson& command) { EXPECT_EQ(attempt(command), "") << command; }
  void press(const char* type) { obey({{"type", type}}); }
  std::string upload(const std::string& name, const std::string& contents) {
    return attempt({{"type", "upload"}, {"name", name}}, contents);
  }
  std::string download(const char* format = "rle") {
    file.clear();
    obey({{"type", "download"}, {"format", format}});
    await([this] { return !file.empty() || !errors.empty(); });
    return file;
  }

  void await(const std::function<bool()>& condition) {
    while (!condition()) read_next();
  }

  [[nodiscard]] std::size_t unread() {
    const std::scoped_lock lock(mutex_);
    return unread_.size();
  }

  [[nodiscard]] BigInt generation() {
    return state.contains("status") ? BigInt(state["status"]["generation"].get<std::string>()) : BigInt(-1);
  }

  PageJson hello;
  PageJson state = PageJson::object();  ///< The latest of each field.
  PageJson update;                      ///< The last one.
  std::vector<PageJson> graph;
  DecodedFrame frame;
  std::string errors;
  std::string file;
  std::string file_name;
  std::string all_text;  ///< Every header so far.
  std::size_t bytes = 0;
  bool acknowledges = true;

 private:
  void read_next() {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_for(lock, std::chrono::minutes(2), [this] { return !unread_.empty(); })) {
      throw std::runtime_error("no message came after " + update.dump().substr(0, 1000));
    }
    const auto [message, binary] = std::move(unread_.front());
    unread_.pop_front();
    lock.unlock();
    bytes += message.size();
    if (!binary) {
      hello = PageJson::parse(message);
      return;
    }
    std::uint32_t length = 0;
    std::memcpy(&length, message.data(), sizeof(length));
    all_text += message.substr(4, length);
    const PageJson header = PageJson::parse(message.substr(4, length));
    if (header["type"] == "file") {
      file = message.substr(4 + length);
      file_name = header["name"];
      return;
    }
    apply_update(header, message.substr(4 + length));
    if (acknowledges) send({{"type", "ack"}, {"seq", header["seq"]}});
  }

  void apply_update(const PageJson& header, const std::string& payload) {
    EXPECT_EQ(header["seq"], state.value("seq", 0) + 1);
    update = header;
    state.update(header);
    for (const PageJson& notice : header.value("notices", PageJson::array())) {
      if (notice["kind"] == "error") errors += notice["text"];
    }
    if (header.contains("graph")) {
      const PageJson& splice = header["graph"];
      const auto at = graph.begin() + splice["at"].get<int>();
      graph.insert(graph.erase(at, at + splice["remove"].get<int>()), splice["add"].begin(), splice["add"].end());
    }
    if (!header.contains("frame")) return;
    const PageJson& head = header["frame"];
    const View view{BigInt(head["x"].get<std::string>()), BigInt(head["y"].get<std::string>()), head["level"],
                    head["width"], head["height"]};
    frame.apply(view, head["shift"].is_null() ? std::nullopt : std::optional(Point{head["shift"][0], head["shift"][1]}),
                payload);
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::pair<std::string, bool>> unread_;
  int last_id_ = 0;
  std::unique_ptr<LiveClient> client_;
};

/// A paused board, with one editor who looks at the origin.
struct ServedPattern {
  explicit ServedPattern(const BoardRequest& request = {}, const BackendOptions& options = kOneThread)
      : live(make_live_board(request, options, true)), page(*live) {
    page.obey(view_message());
  }

  std::unique_ptr<Live> live;
  TestPage page;
};

inline Cells builtin_after(const char* name, int generations) {
  return reference_advance(Cells(*open_pattern(name).cells), {}, {}, generations);
}

inline PageJson stroke_message(const std::vector<Point>& points, bool begin = true) {
  PageJson command{{"type", "stroke"}, {"begin", begin}};
  for (const Point& point : points) {
    command["points"].push_back(PageJson::array({std::to_string(point.x), std::to_string(point.y)}));
  }
  return command;
}

inline PageJson step_message(const char* by) { return {{"type", "step"}, {"by", by}}; }

}  // namespace wl
