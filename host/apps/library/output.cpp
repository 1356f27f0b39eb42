// A simulation as text, pictures and files.
#include <fmt/format.h>

#include "host/apps/library/progress.hpp"
#include "host/apps/library/simulation_state.hpp"
#include "host/io/formats/write.hpp"
#include "host/io/images/gif.hpp"
#include "host/io/images/png.hpp"
#include "host/model/backend/board_pattern.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace warplife {
namespace {

void check_animation(const Animation& animation) {
  constexpr int kMostAnimationFrames = 10'000;
  if (animation.frames < 1 || animation.step < 1 || animation.milliseconds < 1) {
    throw wl::InputError("an animation's frames, step and milliseconds must each be 1 or more");
  }
  if (animation.frames > kMostAnimationFrames) {
    throw wl::LimitError(fmt::format("an animation of {} frames is past the limit of {}; take a longer step",
                                     animation.frames, kMostAnimationFrames));
  }
}

void check_crop(const std::string& path, const wl::BigRect& region) {
  if (region.width < 1 || region.height < 1) throw wl::InputError("a file's region must be at least 1x1 cells");
  if (wl::names_a_format(path) && !wl::pattern_file_type(path).format) {
    throw wl::InputError("a checkpoint holds the whole board; to keep a region, save it as .rle, .mc or .npy");
  }
}

/// Advances `board` through the frames, and calls `look` at each. Returns false if it was cancelled.
bool visit_frames(wl::Backend& board, const Animation& animation, const Control& control,
                  const std::function<void()>& look) {
  return run_with_progress(board, control, [&](const std::stop_token& stop) {
    for (int frame = 0; frame < animation.frames; ++frame) {
      if (frame != 0) board.advance(animation.step, {stop});
      if (stop.stop_requested()) return false;
      look();
    }
    return true;
  });
}

}  // namespace

std::string Simulation::rle() const {
  return state_->read(
      [this](const wl::Backend& board) { return wl::pattern_text(wl::board_pattern(board, state_->saving().notes)); });
}

Image Simulation::paint(const PaintOptions& options) const {
  return state_->read([&](const wl::Backend& board) {
    const wl::PictureRequest request = picture_request(options);
    return public_image(wl::requested_picture(board, request), request.theme);
  });
}

void Simulation::save(const std::filesystem::path& path, const PaintOptions& picture) const {
  FileOptions options{.picture = picture};
  if (!wl::names_picture(path.native())) options.picture.region.reset();
  write_file(path, options);
}

bool Simulation::write_file(const std::filesystem::path& path, const FileOptions& options,
                            const std::stop_token& stop) const {
  return state_->read([&](const wl::Backend& board) {
    wl::SaveRequest request = state_->saving();
    request.picture = picture_request(options.picture);
    request.picture.grid_lines = options.grid_lines;
    request.crop = request.picture.region;
    request.stop = stop;
    if (request.crop) check_crop(path, *request.crop);
    try {
      wl::save_board(board, path, request);
      return true;
    } catch (const wl::Interrupted&) {
      return false;
    }
  });
}

std::string Simulation::checkpoint() const {
  return state_->read([this](const wl::Backend& board) {
    std::string bytes;
    wl::write_checkpoint(
        wl::board_pattern(board, state_->saving().notes), [&bytes](std::string_view piece) { bytes += piece; },
        state_->saving().threads);
    return bytes;
  });
}

std::string Simulation::png(const PaintOptions& options) const {
  return state_->read([&](const wl::Backend& board) {
    const wl::PictureRequest request = picture_request(options);
    return wl::encode_png(wl::requested_picture(board, request), request.theme);
  });
}

std::string Simulation::gif(const Animation& animation, const PaintOptions& options, const Control& control) const {
  return with_public_errors([&]() -> std::string {
    check_animation(animation);
    wl::PictureRequest request = picture_request(options);
    if (!request.region) {
      const std::unique_ptr<wl::Backend> board = state_->copy_of_board();
      wl::Census reach;
      const auto widen = [&] {
        if (const auto box = board->census().bounds)
          reach.bounds = wl::box_around_both(*box, reach.bounds.value_or(*box));
      };
      if (!visit_frames(*board, animation, control, widen)) return {};
      request.region = wl::default_region(reach, board->grid());
    }
    std::string bytes;
    wl::GifWriter writer([&bytes](std::string_view piece) { bytes += piece; },
                         wl::frame_region(*request.region, request.size).size, request.theme,
                         std::chrono::milliseconds(animation.milliseconds));
    const std::unique_ptr<wl::Backend> board = state_->copy_of_board();
    if (!visit_frames(*board, animation, control, [&] { writer.add(wl::requested_picture(*board, request)); }))
      return {};
    writer.finish();
    return bytes;
  });
}

}  // namespace warplife
