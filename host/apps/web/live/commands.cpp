#include "host/apps/web/live/commands.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "host/apps/web/live/limits.hpp"
#include "host/apps/web/live/live.hpp"
#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/formats/builtin.hpp"
#include "host/io/input/unicode.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/speed.hpp"

namespace wl::live {
namespace {

using nlohmann::json;
using CommandAction = decltype(Command::action);

/// The largest whole number that JavaScript holds exactly.
constexpr std::int64_t kLargestExact = (std::int64_t{1} << 53) - 1;

/// A client's text, made fit to be part of a message.
std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return shortened(input::printable_line(text.substr(0, 2 * kLongest)), kLongest);
}

json parse_object(std::string_view text) {
  // A value takes many times the memory of its text, so the count is checked as they come.
  constexpr std::size_t kMostEvents = 8 * kStrokePoints;
  std::size_t events = 0;
  const auto count = [&events](int, json::parse_event_t, json&) {
    if (++events <= kMostEvents) return true;
    throw LimitError(fmt::format("the message has too many values; a stroke may have {} points", kStrokePoints));
  };
  json object = json::parse(text, count, false);
  if (!object.is_object()) throw InputError("a message must be a JSON object, in UTF-8");
  return object;
}

/// Takes the header off a binary message, and leaves the payload.
json take_binary_header(std::string& message) {
  constexpr std::size_t kLengthBytes = 4;
  std::size_t length = 0;
  for (std::size_t i = std::min(kLengthBytes, message.size()); i-- > 0;) {
    length = length << 8 | static_cast<unsigned char>(message[i]);
  }
  if (message.size() < kLengthBytes + length) throw InputError("a binary message ends within its header");
  json header = parse_object(std::string_view(message).substr(kLengthBytes, length));
  message.erase(0, kLengthBytes + length);
  return header;
}

/// A part of a message, with the name that errors give it.
class MessageValue {
 public:
  MessageValue(json& value, const char* name) : value_(value), name_(name) {}

  [[nodiscard]] std::optional<MessageValue> find(const char* name) const {
    const auto found = value_.find(name);
    if (found == value_.end() || found->is_null()) return std::nullopt;
    return MessageValue(*found, name);
  }

  MessageValue operator[](const char* name) const {
    if (const std::optional<MessageValue> found = find(name)) return *found;
    throw InputError(fmt::format("the message has no \"{}\"", name));
  }

  [[nodiscard]] std::vector<MessageValue> items(std::size_t least, std::size_t most) const {
    require(value_.is_array() && value_.size() >= least && value_.size() <= most,
            least == most ? fmt::format("a list of {}", most) : fmt::format("a list of {} to {}", least, most));
    std::vector<MessageValue> all;
    for (json& item : value_) all.emplace_back(item, name_);
    return all;
  }

  /// Absent is false.
  [[nodiscard]] bool flag(const char* name) const {
    const std::optional<MessageValue> found = find(name);
    if (found) found->require(found->value_.is_boolean(), "true or false");
    return found && found->value_.get<bool>();
  }

  [[nodiscard]] std::string& text() const {
    require(value_.is_string(), "text");
    return value_.get_ref<std::string&>();
  }

  [[nodiscard]] double number(double least, double most) const {
    require(is_within(least, most), fmt::format("a number from {} to {}", least, most));
    return value_.get<double>();
  }

  [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const {
    require(value_.is_number_integer() && is_within(static_cast<double>(least), static_cast<double>(most)),
            fmt::format("a whole number from {} to {}", with_separators(least), with_separators(most)));
    return value_.get<std::int64_t>();
  }

  [[nodiscard]] BigInt big() const {
    const std::string& all = text();
    const std::string_view digits = std::string_view(all).substr(all.starts_with('-') ? 1 : 0);
    if (digits.empty() || digits.size() > kDigits || digits.find_first_not_of("0123456789") != std::string::npos) {
      require(false, fmt::format("a whole number of at most {} digits", with_separators(kDigits)));
    }
    return BigInt(all, 10);
  }

  [[nodiscard]] BigInt generations() const {
    BigInt count = big();
    require(abs(count) <= BigInt(1) << kMaxCountBits, fmt::format("at most 2^{}", kMaxCountBits));
    return count;
  }

  [[nodiscard]] std::int64_t coordinate() const {
    const BigInt place = big();
    require(abs(place) < kMaxCoordinate, "within 2^60 cells of the origin, since farther cells cannot be edited");
    return place.get_si();
  }

  void require(bool holds, std::string_view what) const {
    if (!holds) throw InputError(fmt::format("\"{}\" must be {}", name_, what));
  }

 private:
  [[nodiscard]] bool is_within(double least, double most) const {
    return value_.is_number() && value_.get<double>() >= least && value_.get<double>() <= most;
  }

  json& value_;
  const char* name_;
};

ClientCamera read_view(const MessageValue& message) {
  const glm::ivec2 size(message["width"].whole(1, kViewSide), message["height"].whole(1, kViewSide));
  if (size.x * size.y > kViewPixels) {
    throw LimitError(
        fmt::format("a view may have {} pixels, and not {}x{}", with_separators(kViewPixels), size.x, size.y));
  }
  ClientCamera view{.serial = message["serial"].whole(-kLargestExact, kLargestExact), .camera = Camera(size)};
  view.camera.pin({message["x"].big(), message["y"].big()}, view.camera.middle(),
                  message["zoom"].number(Camera::kMinZoom, Camera::kMaxZoom));
  if (const auto mode = message.find("mode")) {
    view.follows = mode->text() == "follow";
    view.fits = view.follows || mode->text() == "fit";
    mode->require(view.fits || mode->text() == "fixed", R"("fixed", "fit" or "follow")");
  }
  if (const auto rect = message.find("rect")) {
    const std::vector<MessageValue> parts = rect->items(4, 4);
    view.subject = BigRect{parts[0].big(), parts[1].big(), parts[2].big(), parts[3].big()};
    rect->require(view.subject->width > 0 && view.subject->height > 0, "at least one cell wide and high");
  }
  view.room = {{}, size};
  if (const auto inset = message.find("inset")) {
    const std::vector<MessageValue> sides = inset->items(4, 4);
    const auto side = [&sides](std::size_t index) { return sides[index].number(0, kLargestExact); };
    const PixelBox room{{side(0), side(1)}, Pixel(size) - Pixel(side(2), side(3))};
    if (room.size().x >= 1 && room.size().y >= 1) view.room = room;
  }
  return view;
}

Stroke read_stroke(const MessageValue& message) {
  Stroke stroke{.begin = message.flag("begin"), .erase = message.flag("erase")};
  if (const auto state = message.find("state")) stroke.state = static_cast<State>(state->whole(0, kMaxStates - 1));
  std::int64_t cells = 1;
  for (const MessageValue& item : message["points"].items(1, kStrokePoints)) {
    const std::vector<MessageValue> pair = item.items(2, 2);
    const Point point{pair[0].coordinate(), pair[1].coordinate()};
    if (!stroke.points.empty()) cells += line_length(stroke.points.back(), point);
    if (cells > kStrokeCells) {
      throw LimitError(fmt::format("a stroke may cross {} cells at a time", with_separators(kStrokeCells)));
    }
    stroke.points.push_back(point);
  }
  return stroke;
}

/// The message's `text`, or that of the built-in pattern that it names.
std::string take_pattern_text(const MessageValue& message) {
  if (const auto name = message.find("pattern")) {
    if (const BuiltinPattern* const builtin = find_builtin_pattern(name->text())) return std::string(builtin->rle);
    throw InputError(fmt::format("there is no built-in pattern named \"{}\"", excerpt(name->text())));
  }
  const MessageValue text = message["text"];
  text.require(!text.text().empty(), "a pattern, and it is empty");
  return std::move(text.text());
}

std::string read_name(const MessageValue& message, const char* otherwise) {
  const auto name = message.find("name");
  return name && !name->text().empty() ? excerpt(name->text()) : otherwise;
}

NewSoup read_soup(const MessageValue& message) {
  NewSoup soup{.size = {message["width"].whole(1, kSoupSide), message["height"].whole(1, kSoupSide)},
               .seed = std::random_device{}()};
  if (const auto density = message.find("density")) soup.density = density->number(0, 1);
  if (const auto seed = message.find("seed")) {
    const BigInt value = seed->big();
    seed->require(value.fits_ulong_p(), "from 0 to 2^64 - 1");
    soup.seed = value.get_ui();
  }
  return soup;
}

Download read_download(const MessageValue& message) {
  const MessageValue format = message["format"];
  format.require(format.text() == "rle" || format.text() == "mc", R"("rle" or "mc")");
  return {format.text() == "mc" ? Format::Macrocell : Format::Rle};
}

CommandAction read_action(const MessageValue& message, std::optional<std::string> payload, Rights rights) {
  const std::string& type = message["type"].text();
  if (payload && type != "upload") throw InputError("only an upload is a binary message");
  if (type == "ack") return Ack{static_cast<std::uint64_t>(message["seq"].whole(0, kLargestExact))};
  if (type == "view") return read_view(message);
  if (type == "download" && rights >= Rights::Download) return read_download(message);
  if (rights != Rights::Edit) throw InputError("this page can only watch");

  if (type == "run") return Button::Run;
  if (type == "pause") return Button::Pause;
  if (type == "reset") return Button::Reset;
  if (type == "undo") return Button::Undo;
  if (type == "redo") return Button::Redo;
  if (type == "clear") return Button::Clear;
  if (type == "speed") return SetSpeed{static_cast<int>(message["notch"].whole(0, Speed::kFastest))};
  if (type == "step") return Step{message["by"].generations()};
  if (type == "go_to") return GoTo{message["generation"].generations(), message.flag("scrub")};
  if (type == "stroke") return read_stroke(message);
  if (type == "paste") return Paste{take_pattern_text(message), {message["x"].coordinate(), message["y"].coordinate()}};
  if (type == "open") return Open{take_pattern_text(message), read_name(message, "Pasted text")};
  if (type == "rule") return SetRule{std::move(message["rule"].text())};
  if (type == "soup") return read_soup(message);
  if (type != "upload") throw InputError(fmt::format("there is no command \"{}\"", excerpt(type)));
  if (!payload) throw InputError("an upload is a binary message");
  return Open{std::move(*payload), read_name(message, "Upload")};
}

}  // namespace

Command read_command(std::string message, bool binary, Rights rights) {
  Command command{.bytes = message.size()};
  try {
    if (const std::size_t most = rights == Rights::Edit ? kLongestLiveMessage : kWatcherMessageBytes;
        message.size() > most) {
      throw LimitError(fmt::format("a message may take {}", format_bytes(static_cast<double>(most))));
    }
    json object = binary ? take_binary_header(message) : parse_object(message);
    const MessageValue fields(object, "message");
    if (const auto id = fields.find("id")) command.id = id->whole(0, kLargestExact);
    command.action = read_action(fields, binary ? std::optional(std::move(message)) : std::nullopt, rights);
  } catch (const Error& error) {
    command.action = Refused{error.what()};
  }
  return command;
}

std::int64_t line_length(Point from, Point to) { return std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)); }

}  // namespace wl::live
