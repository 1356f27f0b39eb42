// One writer for each format, and what they share.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/formats/gzip.hpp"
#include "host/model/pattern/pattern.hpp"

namespace wl::formats {

/// Gathers text into large pieces for a sink.
class TextOut {
 public:
  /// The bytes that may be written at `room()`.
  static constexpr std::size_t kRoom = 4096;

  explicit TextOut(const TextSink& sink) : sink_(sink) {}

  void put(std::string_view text);
  void repeat(std::string_view text, std::int64_t times);
  /// Where kRoom bytes may be written. `advance_to` keeps them.
  char* room() {
    if (buffer_.size() - size_ < kRoom) flush();
    return buffer_.data() + size_;
  }
  void advance_to(const char* end) { size_ = end - buffer_.data(); }
  void flush();

 private:
  const TextSink& sink_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 17);
  std::size_t size_ = 0;
};

/// Writes the cells of `bits` up to the last live one, and returns how many. Dead cells are dots.
inline int put_marks(TextOut& out, std::uint64_t bits, char alive) {
  char* const start = out.room();
  char* at = start;
  for (; bits != 0; bits >>= 1) *at++ = (bits & 1) != 0 ? alive : '.';
  out.advance_to(at);
  return static_cast<int>(at - start);
}

/// What starts the lines of a format's notes.
struct NotePrefixes {
  std::string_view name;
  std::string_view author;
  std::string_view comment;
};

void write_notes(TextOut& out, const Notes& notes, const NotePrefixes& prefixes);

/// The line "#CXRLE Pos=x,y Gen=n". Without a box there is no position, and generation 0 is left out.
std::string extension_line(const std::optional<BigRect>& box, const BigInt& generation);

/// Cells that can be written one by one, with 64-bit coordinates.
struct FlatCells {
  /// Throws LimitError for a pattern that only a macrocell file can hold.
  explicit FlatCells(const Pattern& pattern);

  /// Calls `visit` with each row of blocks, from the top.
  void for_each_band(const std::function<void(std::span<const Block>)>& visit) const;

  Census census;  ///< Of the pattern.
  std::shared_ptr<const CellSource> source;
  Rect box;            ///< Of `source`.
  bool moved = false;  ///< Whether `source` is the pattern brought near the origin.
};

/// Throws LimitError for a bounding box of more cells than plaintext spells out.
void check_plaintext_area(const BigInt& area);

/// It holds the rule's file unless that is common. `rule_files` is for `is_common_rule`.
void write_rle(TextOut& out, const Pattern& pattern, const FlatCells& cells, bool rule_files = true);
void write_plaintext(TextOut& out, const Pattern& pattern, const FlatCells& cells);
void write_life105(TextOut& out, const Pattern& pattern, const FlatCells& cells);
void write_life106(TextOut& out, const Pattern& pattern, const FlatCells& cells);
void write_macrocell(TextOut& out, const Pattern& pattern);

}  // namespace wl::formats
