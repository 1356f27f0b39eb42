// Matching what a user types with files' names, titles and comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/pattern/pattern.hpp"

namespace wl {

struct ListedFile {
  std::string path;   ///< Absolute.
  std::string name;   ///< Printable, as are those below.
  std::string place;  ///< The folders between the one that is searched and the file. Empty for none.
  bool folder = false;
  bool direct = true;  ///< Whether it is listed when nothing is searched for.
  std::string title;
  std::string author;
  std::string comments;  ///< The first of them, with a line end after each.

  /// Keeps no more than `most_bytes` of the comments.
  void set_notes(const Notes& notes, std::size_t most_bytes);
};

/// Words that must all be found, in any order and in either case.
class FileQuery {
 public:
  FileQuery() = default;
  explicit FileQuery(std::string_view text);

  [[nodiscard]] bool empty() const { return words_.empty(); }
  /// Absent if the file does not match. The least is the best: the whole name or title, then the start of one, then
  /// words within them, then with the folders, and last with the author and the comments.
  [[nodiscard]] std::optional<int> rank(const ListedFile& file) const;
  /// The comment that makes the file match, from shortly before the word. Empty if none is needed.
  [[nodiscard]] std::string excerpt(const ListedFile& file) const;

  friend bool operator==(const FileQuery&, const FileQuery&) = default;

 private:
  std::vector<std::string> words_;
  std::string key_;  // Their letters and digits alone, so that "gosper gun" is the whole of "gosper-gun.rle".
};

}  // namespace wl
