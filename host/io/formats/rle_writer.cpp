#include <fmt/core.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "host/io/formats/writers.hpp"
#include "host/io/input/grammar.hpp"
#include "host/io/rules/rule_search.hpp"
#include "host/model/rules/rule_string.hpp"

namespace wl::formats {
namespace {

constexpr std::size_t kRleLineLength = 70;

/// The digits of a short run's count, so that writing it takes no branch. A run of 1 has none.
struct ShortCount {
  std::array<char, 3> digits{};
  std::uint8_t size = 0;
};

constexpr auto kShortCounts = [] {
  std::array<ShortCount, 100> counts{};
  for (int n = 2; n < 100; ++n) {
    if (n >= 10) counts[n].digits[counts[n].size++] = static_cast<char>('0' + n / 10);
    counts[n].digits[counts[n].size++] = static_cast<char>('0' + n % 10);
  }
  return counts;
}();

/// Writes an item at `at`, on a new line if `column` leaves no room, and returns its end. A `prefix` of 0 is none.
inline char* put_rle_item(char* at, std::size_t& column, std::uint64_t count, char tag, char prefix = 0) {
  std::size_t digits = 0;
  if (count < kShortCounts.size()) [[likely]] {
    std::memcpy(at, &kShortCounts[count], sizeof(ShortCount));
    digits = kShortCounts[count].size;
  } else {
    digits = std::to_chars(at, at + 20, count).ptr - at;
  }
  if (prefix != 0) at[digits++] = prefix;
  column += digits + 1;
  if (column > kRleLineLength) [[unlikely]] {
    std::memmove(at + 1, at, digits);
    *at++ = '\n';
    column = digits + 1;
  }
  at[digits] = tag;
  return at + digits + 1;
}

class RleEncoder {
 public:
  RleEncoder(TextOut& out, const Rect& box) : out_(out), left_(box.left), y_(box.top) {}

  void put_row(std::span<const Block> band, int row) {
    run_start_ = left_;
    std::int64_t alive_at = kNowhere;  // The start of the next word, if a live run reaches it.
    for (const Block& block : band) {
      const std::uint64_t word = block.rows[row];
      if (word == 0) continue;
      if (const std::int64_t y = block.corner.y + row; y != y_) {
        put(y - y_, '$');
        y_ = y;
      }
      if (alive_at != kNowhere && alive_at != block.corner.x) end_live_run(alive_at);
      put_word(word, block.corner.x, alive_at == block.corner.x);
      alive_at = word >> 63 != 0 ? block.corner.x + kBlockSide : kNowhere;
    }
    if (alive_at != kNowhere) end_live_run(alive_at);
  }

  void put(std::uint64_t count, char tag) { out_.advance_to(put_rle_item(out_.room(), column_, count, tag)); }

 private:
  static constexpr std::int64_t kNowhere = INT64_MIN;

  void end_live_run(std::int64_t x) {
    put(x - run_start_, 'o');
    run_start_ = x;
  }

  /// Writes the runs that end within the word.
  void put_word(std::uint64_t word, std::int64_t x, bool alive) {
    std::uint64_t edges = word ^ (word << 1 | (alive ? 1 : 0));
    if (!alive && x + std::countr_zero(word) == run_start_) {  // The row starts with a live cell.
      edges &= edges - 1;
      alive = true;
    }
    char tag = alive ? 'o' : 'b';
    // Copies, because the compiler must assume that a store of a char changes any member.
    char* at = out_.room();
    std::size_t column = column_;
    std::int64_t start = run_start_;
    for (; edges != 0; edges &= edges - 1, tag ^= 'o' ^ 'b') {
      const std::int64_t end = x + std::countr_zero(edges);
      at = put_rle_item(at, column, end - start, tag);
      start = end;
    }
    out_.advance_to(at);
    column_ = column;
    run_start_ = start;
  }

  TextOut& out_;
  std::int64_t left_;
  std::int64_t y_;
  std::int64_t run_start_ = 0;
  std::size_t column_ = 0;
};

/// The same for cells with states.
class StateRleEncoder {
 public:
  StateRleEncoder(TextOut& out, const Rect& box) : out_(out), left_(box.left), y_(box.top) {}

  void put_row(std::span<const Block> band, int row) {
    run_start_ = left_;
    state_ = 0;
    std::int64_t reached = left_;
    for_each_stack(band, [&](Stack stack) {
      WordPlanes words{};
      std::uint64_t live = 0;
      std::uint64_t edges = 1;  // A run may start with the word.
      for (const Block& block : stack) {
        const std::uint64_t word = words[block.plane] = block.rows[row];
        live |= word;
        edges |= word ^ word << 1;
      }
      if (live == 0) return;
      const Point corner = stack[0].corner;
      if (corner.y + row != y_) {
        put(corner.y + row - y_, '$');
        y_ = corner.y + row;
      }
      if (reached != corner.x) start_run(reached, 0);
      for (; edges != 0; edges &= edges - 1) {
        const int bit = std::countr_zero(edges);
        unsigned state = 0;
        for (const Block& block : stack) state |= ((words[block.plane] >> bit) & 1) << block.plane;
        start_run(corner.x + bit, state);
      }
      reached = corner.x + kBlockSide;
    });
    start_run(reached, 0);
  }

  void put(std::uint64_t count, char tag, char prefix = 0) {
    out_.advance_to(put_rle_item(out_.room(), column_, count, tag, prefix));
  }

 private:
  /// Writes the run that ends at `x`, unless `state` carries it on.
  void start_run(std::int64_t x, unsigned state) {
    if (state == state_) return;
    if (state_ != 0) {
      const unsigned alphabets = (state_ - 1) / input::kStateLetters;
      put(x - run_start_, static_cast<char>('A' + (state_ - 1) % input::kStateLetters),
          static_cast<char>(alphabets == 0 ? 0 : 'p' + alphabets - 1));
    } else if (x != run_start_) {
      put(x - run_start_, '.');
    }
    run_start_ = x;
    state_ = state;
  }

  TextOut& out_;
  std::int64_t left_;
  std::int64_t y_;
  std::int64_t run_start_ = 0;
  unsigned state_ = 0;
  std::size_t column_ = 0;
};

template <class Encoder>
void encode_rle_cells(TextOut& out, const FlatCells& cells) {
  Encoder encoder(out, cells.box);
  cells.for_each_band([&](std::span<const Block> band) {
    for (int row = 0; row < kBlockSide; ++row) encoder.put_row(band, row);
  });
  encoder.put(1, '!');
  out.put("\n");
}

/// The rule's file, under the name that the header gives it, as Golly 5 requires.
void append_rule_text(TextOut& out, const Rule& rule) {
  std::string_view text = rule.file_text();
  text::take(text, "\uFEFF");
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  out.put(fmt::format("\n@RULE {}", rule.name()));
  if (input::parse_rule_file_start(first_line)) {
    text.remove_prefix(first_line.size());
  } else {
    out.put("\n");
  }
  out.put(text);
  if (!text.ends_with('\n')) out.put("\n");
}

}  // namespace

void write_rle(TextOut& out, const Pattern& pattern, const FlatCells& cells, bool rule_files) {
  if (cells.census.bounds || pattern.generation != 0) out.put(extension_line(cells.census.bounds, pattern.generation));
  write_notes(out, pattern.notes, {"#N ", "#O ", "#C "});
  out.put(fmt::format("x = {}, y = {}, rule = {}\n", cells.box.width(), cells.box.height(),
                      rule_string(pattern.rule, pattern.grid)));
  if (pattern.rule.shape().states == 2) {
    encode_rle_cells<RleEncoder>(out, cells);
  } else {
    encode_rle_cells<StateRleEncoder>(out, cells);
  }
  if (!is_common_rule(pattern.rule, rule_files)) append_rule_text(out, pattern.rule);
}

}  // namespace wl::formats
