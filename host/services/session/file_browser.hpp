#pragma once

#include <filesystem>

#include "host/services/session/folder_scanner.hpp"
#include "host/services/session/previews.hpp"

namespace wl {

/// What the Open dialog shows: the files of a place that match what has been typed, and one of them selected. For the
/// main thread. Files are listed and read by others.
class FileBrowser {
 public:
  /// `wake` is called, on another thread, when there is something to `collect`.
  explicit FileBrowser(const std::function<void()>& wake) : scanner_(wake), previews_(wake) {}

  /// These two keep what has been typed.
  void show_folder(const std::filesystem::path& folder);
  /// In this order. A path that is typed is still taken from the last folder.
  void show_files(std::vector<std::string> files);
  /// Ends all work, and forgets all but the folder.
  void close();
  /// Words to search for, here and in subfolders. They may follow the path of another folder to search: "~/life/gun".
  void type(const std::string& text);
  /// Takes in what has been found. Returns whether anything has changed.
  bool collect();

  /// The last that was shown, or empty.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The folder whose files are listed, which a typed path changes. Empty for those of `show_files`.
  [[nodiscard]] const std::filesystem::path& listed() const { return listed_; }
  [[nodiscard]] const FileQuery& query() const { return query_; }
  /// Whether more rows may come.
  [[nodiscard]] bool busy() const { return busy_; }
  [[nodiscard]] bool cut_short() const { return cut_short_ && !query_.empty(); }
  [[nodiscard]] int count() const { return static_cast<int>(rows_.size()); }
  /// The best match is first. With no query, folders come first and then files, by name.
  [[nodiscard]] const ListedFile& row(int index) const { return files_[rows_[index].file]; }

  /// The row that the user chose, which stays chosen as others come; or else the best match. Absent with neither.
  [[nodiscard]] std::optional<int> selected() const;
  /// Whether the user has chosen a row since typing.
  [[nodiscard]] bool chosen() const { return chosen_.has_value(); }
  /// The nearest row that there is.
  void select(int index);

  Previews& previews() { return previews_; }

 private:
  struct Row {
    int rank;
    std::size_t length;
    std::size_t file;

    friend auto operator<=>(const Row&, const Row&) = default;
  };

  void follow_text(bool rescan);
  void add_row(std::size_t file);

  std::filesystem::path folder_;
  std::optional<std::vector<std::string>> given_files_;
  std::string text_;
  std::filesystem::path listed_;
  FileQuery query_;
  std::vector<ListedFile> files_;
  std::vector<Row> rows_;
  std::optional<std::size_t> chosen_;  // In `files_`.
  bool deep_ = false;
  bool busy_ = false;
  bool cut_short_ = false;
  FolderScanner scanner_;
  Previews previews_;
};

}  // namespace wl
