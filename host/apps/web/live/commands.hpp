// What a page sends, read and checked against the limits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/apps/web/live/client_camera.hpp"
#include "host/base/numbers.hpp"
#include "host/io/formats/file_kind.hpp"

namespace wl::live {

/// How much a client may do. Each allows what those before it do.
enum class Rights : std::uint8_t { Watch, Download, Edit };

struct Refused {
  std::string why;
};

struct Ack {
  std::uint64_t seq = 0;
};

enum class Button : std::uint8_t { Run, Pause, Reset, Undo, Redo, Clear };

struct SetSpeed {
  int notch = 0;
};

struct Step {
  BigInt by;
};

struct GoTo {
  BigInt generation;
  bool scrub = false;
};

struct Stroke {
  std::vector<Point> points;  ///< One or more.
  bool begin = false;
  bool erase = false;
  State state = 1;
};

struct Paste {
  std::string text;
  Point middle;
};

struct Open {
  std::string bytes;
  std::string name;  ///< Only ever shown.
};

struct SetRule {
  std::string text;
};

struct NewSoup {
  Size size;
  double density = 0.5;
  std::uint64_t seed = 0;
};

struct Download {
  Format format = Format::Rle;
};

struct Command {
  std::optional<std::uint64_t> id;
  std::variant<Refused, Ack, ClientCamera, Button, SetSpeed, Step, GoTo, Stroke, Paste, Open, SetRule, NewSoup,
               Download>
      action;
  std::size_t bytes = 0;  ///< Of the message.
};

/// A message that is unsound, past a limit or beyond `rights` comes back as Refused.
Command read_command(std::string message, bool binary, Rights rights);

/// How many steps a line takes from one cell to the other.
std::int64_t line_length(Point from, Point to);

}  // namespace wl::live
