#include "host/services/session/file_browser.hpp"

#include <algorithm>

#include "host/services/session/folder.hpp"

namespace wl {

void FileBrowser::show_folder(const std::filesystem::path& folder) {
  folder_ = folder;
  given_files_.reset();
  follow_text(true);
}

void FileBrowser::show_files(std::vector<std::string> files) {
  given_files_ = std::move(files);
  follow_text(true);
}

void FileBrowser::close() {
  scanner_.stop();
  previews_.reset();
  text_.clear();
  files_ = {};
  rows_.clear();
  chosen_.reset();
  busy_ = false;
}

void FileBrowser::type(const std::string& text) {
  if (text != std::exchange(text_, text)) follow_text(false);
}

void FileBrowser::follow_text(bool rescan) {
  std::filesystem::path folder = given_files_ ? "" : folder_;
  std::size_t words = 0;
  // A slash that follows no folder's name is part of a word, such as "B36/S23".
  if (const std::size_t slash = text_.rfind('/'); slash != std::string::npos) {
    std::filesystem::path typed = typed_path(folder_, text_.substr(0, slash + 1));
    if (std::error_code absent; std::filesystem::is_directory(typed, absent)) {
      folder = std::move(typed);
      words = slash + 1;
    }
  }
  query_ = FileQuery(std::string_view(text_).substr(words));
  if (rescan || folder != listed_) {
    listed_ = folder;
    scanner_.start(folder.string(),
                   folder.empty() ? given_files_.value_or(std::vector<std::string>()) : std::vector<std::string>());
    files_.clear();
    deep_ = cut_short_ = false;
    busy_ = true;
  }
  if (!query_.empty() && !std::exchange(deep_, true)) {
    scanner_.deepen();
    busy_ = true;
  }
  chosen_.reset();
  rows_.clear();
  for (std::size_t file = 0; file < files_.size(); ++file) add_row(file);
  std::ranges::sort(rows_);
}

void FileBrowser::add_row(std::size_t file) {
  const std::optional<int> rank = query_.rank(files_[file]);
  // Of two names that match as well, the shorter has less that was not asked for.
  if (rank) rows_.push_back({*rank, query_.empty() ? 0 : files_[file].name.size(), file});
}

bool FileBrowser::collect() {
  const bool pictures = previews_.collect();
  std::optional<FolderScanner::Batch> batch = scanner_.take();
  if (!batch) return pictures;
  std::vector<bool> changed(files_.size() + batch->files.size());
  for (auto& [number, file] : batch->files) {
    files_.resize(std::max(files_.size(), number + 1));
    files_[number] = std::move(file);
    changed[number] = true;
  }
  std::erase_if(rows_, [&changed](const Row& old) { return changed[old.file]; });
  const auto unchanged = std::ssize(rows_);
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (changed[file]) add_row(file);
  }
  std::sort(rows_.begin() + unchanged, rows_.end());
  std::inplace_merge(rows_.begin(), rows_.begin() + unchanged, rows_.end());
  busy_ = !batch->done;
  cut_short_ = batch->cut_short;
  return true;
}

std::optional<int> FileBrowser::selected() const {
  if (chosen_) return static_cast<int>(std::ranges::find(rows_, *chosen_, &Row::file) - rows_.begin());
  return query_.empty() || rows_.empty() ? std::nullopt : std::optional(0);
}

void FileBrowser::select(int index) {
  if (!rows_.empty()) chosen_ = rows_[std::clamp(index, 0, count() - 1)].file;
}

}  // namespace wl
