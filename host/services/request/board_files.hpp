// Saving a board as whatever a file's name asks for: a pattern, a checkpoint or a picture.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "host/io/checkpoint/checkpoint.hpp"
#include "host/io/formats/file_kind.hpp"
#include "host/io/formats/warn.hpp"
#include "host/io/images/picture.hpp"
#include "host/model/pattern/pattern.hpp"

namespace wl {

struct PictureRequest {
  std::optional<PictureSize> size;  ///< Absent: what the region needs.
  std::optional<BigRect> region;    ///< Absent: all that lives.
  Theme theme = themes().front();
  bool grid_lines = false;
};

/// How `request` shows `region`, whatever region it names itself. Warns if grid lines have no room.
Framing requested_framing(const BigRect& region, const PictureRequest& request, const Warn& warn = {});

/// `request` for each of a series of pictures on `grid`, so that they all have one size.
PictureRequest picture_series_request(PictureRequest request, const Grid& grid);

Picture requested_picture(const Backend& board, const PictureRequest& request);

struct SaveRequest {
  Notes notes;
  PictureRequest picture;
  int threads = 0;
  Warn warn;
  std::stop_token stop;         ///< Abandons the file, by throwing Interrupted.
  JobFields job;                ///< For a checkpoint.
  std::optional<BigRect> crop;  ///< For a pattern: the only cells to write.
};

/// Writes the file whole or not at all. A film holds a run and not a board, and is refused with InputError.
void save_board(const Backend& board, const std::string& path, const SaveRequest& request);

/// The same as a checkpoint, whatever the name.
void save_board_checkpoint(const Backend& board, const std::string& path, const SaveRequest& request);

}  // namespace wl
