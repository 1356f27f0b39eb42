#include "host/services/request/board_files.hpp"

#include <fmt/core.h>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/io/formats/write.hpp"
#include "host/io/images/png.hpp"
#include "host/io/images/svg.hpp"
#include "host/model/backend/board_pattern.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/rule_string.hpp"

namespace wl {
namespace {

Framing board_framing(const Backend& board, const PictureRequest& request, const Warn& warn) {
  return requested_framing(request.region ? *request.region : default_region(board.census(), board.grid()), request,
                           warn);
}

std::string picture_file_bytes(const Backend& board, FileKind kind, const SaveRequest& request) {
  const Framing framing = board_framing(board, request.picture, request.warn);
  if (kind == FileKind::Png) return encode_png(take_picture(board, framing), request.picture.theme);
  const View& view = framing.view;
  return encode_svg(
      take_picture(board, {.view = view, .size = {view.width, view.height}}), framing, request.picture.theme,
      request.notes.name,
      fmt::format("{}, generation {}", rule_string(board.rule(), board.grid()), board.generation().get_str()));
}

}  // namespace

Framing requested_framing(const BigRect& region, const PictureRequest& request, const Warn& warn) {
  const CellEdges usual = request.theme.plain ? CellEdges::None : CellEdges::Gaps;
  Framing framing = frame_region(region, request.size, request.grid_lines ? CellEdges::Lines : usual);
  if (request.grid_lines && framing.edges != CellEdges::Lines && warn) {
    warn(fmt::format("grid lines need {} pixels a cell, and are left out; give a larger --size or a smaller --region",
                     kGridLinesFromPixels));
  }
  return framing;
}

PictureRequest picture_series_request(PictureRequest request, const Grid& grid) {
  if (request.region || request.size) return request;
  if (grid.width == 0 || grid.height == 0) {
    request.size = kDefaultPictureLimit;
    return request;
  }
  const BigRect whole = BigRect::from(grid.bounds());
  const Framing framing = requested_framing(whole, request);
  if (framing.view.level == 0) {
    request.region = whole;
  } else {
    request.size = framing.size;
  }
  return request;
}

Picture requested_picture(const Backend& board, const PictureRequest& request) {
  return take_picture(board, board_framing(board, request, {}));
}

void save_board_checkpoint(const Backend& board, const std::string& path, const SaveRequest& request) {
  OutputFile file(path);
  const auto write = [&](std::string_view bytes) {
    throw_if_stopped(request.stop);
    file.write(bytes);
  };
  write_checkpoint(board_pattern(board, request.notes), write, request.threads, request.job);
  file.commit();
}

void save_board(const Backend& board, const std::string& path, const SaveRequest& request) {
  throw_if_stopped(request.stop);
  switch (file_kind(path)) {
    case FileKind::Pattern:
      save_pattern(path, board_pattern(board, request.notes), request.warn, request.stop, request.crop);
      break;
    case FileKind::Checkpoint:
      save_board_checkpoint(board, path, request);
      warn_of_lost_marks(path, request.notes, request.warn);
      break;
    case FileKind::Png:
    case FileKind::Svg: {
      OutputFile file(path);
      file.write(picture_file_bytes(board, file_kind(path), request));
      file.commit();
      break;
    }
    case FileKind::Gif:
    case FileKind::Mp4:
      throw InputError(path + ": a GIF or an MP4 holds a whole run; one generation goes into a .png or an .svg");
  }
}

}  // namespace wl
