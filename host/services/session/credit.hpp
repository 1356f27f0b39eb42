#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/pattern/pattern.hpp"

namespace wl {

/// A pattern's name, author and comments, before and after its cells are edited. An edited pattern is no longer the
/// work of its source's author, so its notes say what it is based on instead.
class Credit {
 public:
  Credit() = default;
  /// Notes that hold however the cells change.
  explicit Credit(Notes notes);
  /// The notes of a pattern that was opened. `file_name` stands for it if it has no name.
  Credit(Notes source, const std::string& file_name);

  /// Shared, because they can take megabytes and every job reports them.
  [[nodiscard]] const std::shared_ptr<const Notes>& notes(bool edited) const { return edited ? edited_ : unedited_; }
  /// Takes the user's own words. Those written of cells that are `edited` stand as they are from then on.
  void rewrite(Notes notes, bool edited);
  /// What `user` has signed stays theirs when they edit it.
  void set_user(const std::string& user);

 private:
  void derive();

  std::shared_ptr<const Notes> unedited_;
  std::shared_ptr<const Notes> edited_;
  std::string source_name_;
  std::string source_author_;
  std::vector<std::string> based_on_;  // The comments that credit the source. Empty if there is nobody to credit.
};

/// `notes` as a file can hold them: each is one line of UTF-8, with no blanks at its end.
Notes tidied(Notes notes);

/// Comments as one text with a line for each, and back again. Blank lines at the end are dropped.
std::string text_of_comments(const std::vector<std::string>& comments);
std::vector<std::string> comments_of_text(std::string_view text);

}  // namespace wl
