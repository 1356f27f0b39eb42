#pragma once

#include <optional>
#include <string>

#include "host/apps/cli/run_settings.hpp"
#include "host/base/output_file.hpp"
#include "host/io/images/gif.hpp"
#include "host/io/images/video.hpp"

namespace wl {

/// A GIF or an MP4, by its name, that is written whole or not at all.
class FilmFile {
 public:
  /// Throws what writing a film to `path` would, and changes nothing.
  static void check_writable(const std::string& path);

  FilmFile(std::string path, PictureSize size, const RunSettings& settings);

  [[nodiscard]] const std::string& path() const { return path_; }
  void add(const Picture& frame) { gif_ ? gif_->add(frame) : video_->add(frame); }
  void finish();

 private:
  std::string path_;
  OutputFile file_;
  // It has one of the two.
  std::optional<GifWriter> gif_;
  std::optional<VideoWriter> video_;
};

}  // namespace wl
