#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/base/numbers.hpp"
#include "host/io/formats/cell_buffer.hpp"
#include "host/io/formats/file_rule.hpp"
#include "host/io/formats/notes.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/input/line.hpp"

namespace wl::formats {

/// How far the rows of a picture reach from its corner, dead cells included.
struct PictureFrame {
  std::int64_t width = 0;
  std::int64_t top = 0;     ///< The first row that is not an empty line.
  std::int64_t bottom = 0;  ///< Just below the last such row.
  std::int64_t lines = 0;   ///< All rows, with the empty lines above and below.
};

/// Collects what a parser finds, applies the options, and places the cells on their grid.
class PatternBuilder {
 public:
  /// `options.max_memory` is not 0.
  PatternBuilder(const ReadOptions& options, input::Reporter& reporter)
      : options_(options), reporter_(reporter), notes_(pattern_.notes, reporter), rule_(options, reporter) {}

  input::Reporter& reporter() { return reporter_; }
  NoteCollector& notes() { return notes_; }
  FileRule& rule() { return rule_; }
  std::uint64_t budget() const { return options_.max_memory; }

  void set_position(BigInt x, BigInt y) { position_ = {std::move(x), std::move(y)}; }
  void set_generation(BigInt generation) { pattern_.generation = std::move(generation); }

  /// Starts the cells of a format whose coordinates are absolute.
  void start_cells();
  /// Starts the cells of a format that has only a corner, and returns that. `size` is what the file says it is.
  Point start_placed_cells(const std::optional<Size>& size);
  /// The same for a picture, whose size shows only at its end, when `set_frame` gives it.
  Point start_picture();
  void set_frame(const PictureFrame& frame) { frame_ = frame; }
  /// Starts the cells of an array, and returns its corner. It is `centred` as a soup is, or else goes where a picture
  /// does.
  Point start_array(const Size& size, bool centred);
  /// Starts the cells of an MCell file at (0, 0). Its grid may be set later, and `centre_on_board` then moves them.
  void start_board_cells();
  void centre_on_board() { on_board_ = true; }
  bool has_started() const { return buffer_.has_value(); }
  CellBuffer& buffer() { return *buffer_; }
  /// For cells that are not drawn in the buffer.
  void set_tree(std::shared_ptr<const Quadtree> tree);
  /// The file says in so many words that it has no live cells, so that needs no warning.
  void expect_no_cells() { may_be_empty_ = true; }

  Pattern finish();

 private:
  struct BigPoint {
    BigInt x;
    BigInt y;
  };

  Grid grid() const { return rule_.grid(); }
  void move_into_place(Cells cells);

  const ReadOptions& options_;
  input::Reporter& reporter_;
  Pattern pattern_;
  NoteCollector notes_;
  FileRule rule_;

  std::optional<BigPoint> position_;
  std::optional<PictureFrame> frame_;
  std::optional<CellBuffer> buffer_;
  bool move_later_ = false;  // The cells are drawn at (0, 0), because their place is too far off or not yet known.
  bool on_board_ = false;
  bool has_tree_ = false;
  bool has_live_cells_ = false;
  bool may_be_empty_ = false;
};

/// Throws LimitError unless the cell, which is in that line of the file, has 64-bit coordinates.
void require_in_range(Point cell, std::int64_t line);

}  // namespace wl::formats
