// The two views of the session's FileBrowser that the Open dialog has.
#pragma once

#include "viewer/panels/thumbnails.hpp"

namespace wl {

/// The rows, each with a thumbnail. It asks for the previews of those that are in sight.
class FileList {
 public:
  /// `key` may move the selection. Returns whether a row was double-clicked.
  bool draw(const Ui& ui, std::string_view key, ImVec2 size);
  void scroll_to_top() { to_top_ = true; }

 private:
  void draw_row(const Ui& ui, const ListedFile& file, ImVec2 corner, ImVec2 size);

  Thumbnails thumbnails_;
  bool to_top_ = false;
};

/// A larger picture of the selected file, with its facts and comments.
class FileDetails {
 public:
  void draw(const Ui& ui, ImVec2 size);

 private:
  Thumbnails thumbnails_;
  std::string shown_;  // The path of the file.
};

}  // namespace wl
