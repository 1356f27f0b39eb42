#include "host/apps/cli/film_file.hpp"

#include <fmt/core.h>

#include "host/base/error.hpp"

namespace wl {

void FilmFile::check_writable(const std::string& path) {
  OutputFile::check_writable(path);
  if (file_kind(path) != FileKind::Mp4) return;
  if (OutputFile::replaced_file(path).empty()) {
    throw InputError(fmt::format("{}: an MP4 must go to an ordinary file, and not to a pipe or a device", path));
  }
  VideoWriter::check_available();
}

FilmFile::FilmFile(std::string path, PictureSize size, const RunSettings& settings)
    : path_(std::move(path)), file_(path_) {
  if (file_kind(path_) == FileKind::Mp4) {
    video_.emplace(file_.share(), size, settings.picture.theme, settings.frame_delay);
  } else {
    gif_.emplace([this](std::string_view bytes) { file_.write(bytes); }, size, settings.picture.theme,
                 settings.frame_delay);
  }
}

void FilmFile::finish() {
  if (gif_) gif_->finish();
  try {
    if (video_) video_->finish();
  } catch (const RunError& cause) {
    throw RunError(fmt::format("cannot write {}: {}", path_, cause.what()));
  }
  file_.commit();
}

}  // namespace wl
