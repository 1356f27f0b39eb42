#include "host/io/formats/pbm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "host/io/formats/arrays.hpp"
#include "host/io/formats/parsers.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/model/rules/text.hpp"

namespace wl::formats {
namespace {

constexpr std::size_t kMostPbmHeaderBytes = std::size_t{32} << 20;

bool is_within_pbm_line(char c) { return c != '\n' && c != '\r'; }

/// It refers to the text that it has read.
struct PbmHeader {
  bool packed = false;
  bool shaded = false;  ///< It is PGM or PPM.
  std::string_view width;
  std::string_view height;  ///< Empty if the text ends first.
  std::vector<input::Line> comments;
  std::size_t length = 0;
  std::int64_t lines = 0;  ///< Line ends within it.

  /// Absent for another format.
  static std::optional<PbmHeader> parse(std::string_view head) {
    PbmHeader header;
    std::string_view rest = head;
    const auto take_line_end = [&] {
      const bool found = text::take(rest, "\r\n") || text::take(rest, "\n") || text::take(rest, "\r");
      if (found) ++header.lines;
      return found;
    };
    const auto take_comment = [&] {
      if (!rest.starts_with('#')) return false;
      header.comments.emplace_back(text::take_while(rest, is_within_pbm_line), input::Place{header.lines + 1, 1});
      return true;
    };
    const auto take_field = [&] {
      while (take_line_end() || take_comment() || text::take(rest, " ") || text::take(rest, "\t")) {
      }
      return text::take_while(rest, [](char c) { return !text::is_blank(c) && c != '#'; });
    };
    text::take(rest, "\xEF\xBB\xBF");
    if (!text::trim_left(rest).starts_with('P')) return std::nullopt;
    const std::string_view magic = take_field();
    if (magic.size() != 2 || magic[1] < '1' || magic[1] > '6') return std::nullopt;
    header.shaded = magic != "P1" && magic != "P4";
    header.packed = magic == "P4";
    const bool windows = rest.starts_with("\r\n");
    header.width = take_field();
    header.height = take_field();
    // A grid of 0 and 1 under such a title is likely to have a field that starts with 0, and a picture has none.
    const auto is_side = [](std::string_view field) {
      return std::ranges::all_of(field, text::is_digit) && !field.starts_with('0');
    };
    if (!is_side(header.width) || !is_side(header.height)) return std::nullopt;
    if (header.shaded) {
      // The brightest value ends a line, where a list of coordinates would have two numbers.
      const std::string_view brightest = take_field();
      if (!rest.empty() && (!is_side(brightest) || is_within_pbm_line(rest.front()))) return std::nullopt;
    } else if (header.packed) {
      // Exactly one blank comes before the bits, which may themselves look like blanks.
      take_comment();
      if (!(windows && text::take(rest, "\r\n")) && !rest.empty()) rest.remove_prefix(1);
    }
    header.length = head.size() - rest.size();
    return header;
  }

  /// Valid until `bytes` are next used.
  static std::optional<PbmHeader> peek(input::ByteSource& bytes) {
    for (std::size_t wanted = 256;; wanted *= 2) {
      const std::string_view head = bytes.peek(wanted);
      std::optional<PbmHeader> header = parse(head);
      if (!header) return std::nullopt;
      if (header->length < wanted) return header->shaded && header->length == head.size() ? std::nullopt : header;
      if (wanted >= kMostPbmHeaderBytes) return std::nullopt;
    }
  }
};

/// Only `#R` and `#CXRLE` are directives, so that other programs' comments stay comments.
class PbmComments final : public FormatParser {
 public:
  explicit PbmComments(PatternBuilder& builder) : FormatParser(builder, input::Syntax::Life105) {}

  void parse(const input::Line& line) override {
    const std::string_view words = line.text();
    words.starts_with("#R ") || words.starts_with("#CXRLE") ? comment(line) : note(words);
  }
};

class PbmPixels {
 public:
  /// `bytes` still start with `header`.
  PbmPixels(input::ByteSource& bytes, const PbmHeader& header, const Size& size, input::Reporter& reporter)
      : bytes_(bytes), packed_(header.packed), size_(size), reporter_(reporter), line_(header.lines + 1) {
    const std::string_view whole = bytes.peek(header.length);
    column_ = std::ssize(whole) - static_cast<std::int64_t>(whole.find_last_of("\r\n") + 1);
    for (std::size_t left = header.length; left != 0 && has_more(); --left) rest_.remove_prefix(1);
  }

  void read(const Size& piece, std::span<State> states) {
    for (std::int64_t y = 0; y < piece.height; ++y) {
      const std::span<State> row = states.subspan(y * piece.width, piece.width);
      packed_ ? read_bits(row) : read_digits(row);
      done_ += piece.width;
    }
  }

  void finish() {
    if (!skip_to_content()) return;
    if (rest_.front() == 'P') return reporter_.warn("a second picture follows the first, and is not read");
    const std::string cause =
        fmt::format("there is more than the {}x{} pixels that the header gives", size_.width, size_.height);
    if (packed_) throw InputError(cause + "; the file may have been copied as text");
    reporter_.fail({line_, column_ + 1}, cause);
  }

 private:
  void read_bits(std::span<State> row) {
    for (std::size_t x = 0; x < row.size(); x += 8) {
      if (!has_more()) refuse_early_end();
      // The product spreads the bits over eight bytes, the highest first.
      const std::uint64_t eight =
          (static_cast<unsigned char>(rest_.front()) * std::uint64_t{0x8040201008040201} >> 7) & 0x0101010101010101;
      rest_.remove_prefix(1);
      x + 8 <= row.size() ? std::memcpy(&row[x], &eight, 8) : std::memcpy(&row[x], &eight, row.size() - x);
    }
  }

  void read_digits(std::span<State> row) {
    for (State& state : row) {
      if (!skip_to_content()) refuse_early_end();
      if (rest_.front() != '0' && rest_.front() != '1') {
        reporter_.fail({line_, column_ + 1}, text::quote_character(rest_) + " is not a pixel; PBM has 0 and 1");
      }
      state = take() == '1' ? 1 : 0;
    }
  }

  /// Passes over blanks, and over comments among digits. False at the end.
  bool skip_to_content() {
    for (bool comment = false; has_more(); take()) {
      comment = (comment && is_within_pbm_line(rest_.front())) || (!packed_ && rest_.front() == '#');
      if (!comment && !text::is_blank(rest_.front())) return true;
    }
    return false;
  }

  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    if (c == '\r' || (c == '\n' && previous_ != '\r')) ++line_;
    column_ = is_within_pbm_line(c) ? column_ + 1 : 0;
    return previous_ = c;
  }

  bool has_more() {
    if (rest_.empty()) rest_ = {buffer_.data(), bytes_.read(buffer_.data(), buffer_.size())};
    return !rest_.empty();
  }

  [[noreturn]] void refuse_early_end() const {
    throw InputError(fmt::format("the picture is cut short: its header gives {}x{} pixels, and it ends in row {}",
                                 size_.width, size_.height, done_ / size_.width + 1));
  }

  input::ByteSource& bytes_;
  bool packed_;
  Size size_;
  input::Reporter& reporter_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
  std::string_view rest_;
  std::int64_t done_ = 0;
  // Of the last character that was taken.
  std::int64_t line_;
  std::int64_t column_ = 0;
  char previous_ = 0;
};

void put_pbm_row(TextOut& out, std::span<const State> row) {
  for (std::size_t x = 0; x < row.size(); x += 8) {
    std::uint64_t eight = 0;
    x + 8 <= row.size() ? std::memcpy(&eight, &row[x], 8) : std::memcpy(&eight, &row[x], row.size() - x);
    char* const at = out.room();
    *at = static_cast<char>(eight * 0x8040201008040201 >> 56);  // Gathers the bits, the first highest.
    out.advance_to(at + 1);
  }
}

}  // namespace

bool is_pbm(input::ByteSource& bytes) { return PbmHeader::peek(bytes).has_value(); }

void read_pbm(input::ByteSource& bytes, PatternBuilder& builder) {
  const std::optional<PbmHeader> header = PbmHeader::peek(bytes);
  if (!header || header->height.empty()) throw InputError("the PBM header is cut short: it needs a width and a height");
  if (header->shaded) throw InputError("it is a PGM or PPM picture, with shades; convert it to black and white PBM");
  PbmComments comments(builder);
  for (const input::Line& comment : header->comments) comments.parse(comment);
  const Size size = array_size(header->width, header->height);
  const Point corner = builder.start_array(size, false);
  PbmPixels pixels(bytes, *header, size, builder.reporter());
  read_array(builder, corner, size, false,
             [&pixels](const Size& piece, std::span<State> states) { pixels.read(piece, states); });
  pixels.finish();
}

void write_pbm(TextOut& out, const Pattern& pattern, BigRect extent) {
  // Other programs read no picture without pixels.
  if (extent.width == 0) extent.width = 1;
  if (extent.height == 0) extent.height = 1;
  check_array_size(extent, 1);
  out.put("P4\n");
  write_notes(out, pattern.notes, {"# Name: ", "# Author: ", "# "});
  out.put(fmt::format("#R {}\n", rule_string(pattern.rule, pattern.grid)));
  out.put(extension_line(extent, pattern.generation));
  out.put(fmt::format("{} {}\n", extent.width.get_str(), extent.height.get_str()));
  write_array(*pattern.cells, extent, [&out](const Size& piece, std::span<const State> states) {
    for (std::int64_t y = 0; y < piece.height; ++y) put_pbm_row(out, states.subspan(y * piece.width, piece.width));
  });
}

}  // namespace wl::formats
