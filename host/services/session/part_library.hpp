#pragma once

#include <filesystem>
#include <vector>

#include "host/services/session/builtin_parts.hpp"
#include "host/services/session/file_worker.hpp"
#include "host/services/session/job_runner.hpp"
#include "host/services/session/thumbnail.hpp"

namespace wl {

struct Part {
  PartKind kind = PartKind::Own;
  std::string name;
  std::string description;                   ///< For a file that cannot be read, why not.
  std::string text;                          ///< What is pasted. Empty if the file cannot be read.
  std::shared_ptr<const Thumbnail> picture;  ///< Null if the file cannot be read.
  std::filesystem::path file;                ///< Empty if it is built in.
};

/// The palette: the built-in parts, and the user's own, which are the RLE files of a folder. For the main thread.
class PartLibrary {
 public:
  static constexpr std::size_t kMostOwn = 500;
  static constexpr std::size_t kMostFileBytes = 1 << 20;

  /// With no `folder`, the user can keep none.
  PartLibrary(std::filesystem::path folder, JobRunner& runner, Desktop& desktop, Notices& notices);

  /// Reads the folder anew, in the background.
  void refresh();
  [[nodiscard]] bool settled() const { return worker_.idle(); }
  /// Returns whether the parts have changed.
  bool tick() { return worker_.collect(); }

  /// Those whose name or kind holds `search` in any case, or else those whose description does. The user's come first,
  /// and then the rest kind by kind. They last until the next `tick` or `set_with_gliders`.
  std::vector<const Part*> find(std::string_view search);
  /// Whether eaters and reflectors come with a glider on its way in.
  [[nodiscard]] bool with_gliders() const { return with_gliders_; }
  void set_with_gliders(bool with_gliders);

  /// Keeps the live cells of `region` of the board. It replaces no other part.
  void add(const Rect& region, const std::string& name);
  /// Deletes the file of one of the user's.
  void remove(const std::filesystem::path& file);

 private:
  std::filesystem::path folder_;
  JobRunner& runner_;
  Notices& notices_;
  std::vector<Part> own_;
  std::vector<Part> builtin_;  // Empty until they are wanted.
  bool with_gliders_ = false;
  FileWorker worker_;
};

/// The place in `parts` of the one that the user most likely means by `search`.
std::size_t best_part(const std::vector<const Part*>& parts, std::string_view search);

}  // namespace wl
