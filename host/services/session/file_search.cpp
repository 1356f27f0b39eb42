#include "host/services/session/file_search.hpp"

#include <algorithm>

#include "host/model/rules/text.hpp"
#include "host/services/session/any_case.hpp"
#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

bool is_named_by(const ListedFile& file, const std::string& word) {
  return mentions_in_any_case(file.name, word) || mentions_in_any_case(file.title, word);
}

}  // namespace

void ListedFile::set_notes(const Notes& notes, std::size_t most_bytes) {
  constexpr std::size_t kLongestLabel = 200;
  title = shortened(notes.name, kLongestLabel);
  author = shortened(notes.author, kLongestLabel);
  comments.clear();
  for (const std::string& line : notes.comments) {
    if (comments.size() >= most_bytes) break;
    comments += shortened(line, most_bytes - comments.size()) + '\n';
  }
}

FileQuery::FileQuery(std::string_view typed) : key_(text::name_key(typed)) {
  for (typed = text::trim(typed); !typed.empty(); typed = text::trim_left(typed)) {
    words_.emplace_back(text::take_while(typed, [](char c) { return !text::is_blank(c); }));
  }
}

std::optional<int> FileQuery::rank(const ListedFile& file) const {
  if (empty()) return file.direct ? std::optional(0) : std::nullopt;
  int worst = 2;
  for (const std::string& word : words_) {
    if (is_named_by(file, word)) continue;
    if (mentions_in_any_case(file.place, word)) {
      worst = std::max(worst, 3);
    } else if (mentions_in_any_case(file.author, word) || mentions_in_any_case(file.comments, word)) {
      worst = 4;
    } else {
      return std::nullopt;
    }
  }
  if (worst > 2 || key_.empty()) return worst;
  const std::string stem = text::name_key(std::string_view(file.name).substr(0, file.name.find('.')));
  const std::string title = text::name_key(file.title);
  if (stem == key_ || title == key_ || text::name_key(file.name) == key_) return 0;
  return stem.starts_with(key_) || title.starts_with(key_) ? 1 : 2;
}

std::string FileQuery::excerpt(const ListedFile& file) const {
  constexpr std::size_t kLead = 24;
  const std::string& all = file.comments;
  for (const std::string& word : words_) {
    if (is_named_by(file, word) || mentions_in_any_case(file.place, word)) continue;
    if (mentions_in_any_case(file.author, word)) return file.author;
    const std::size_t at = find_in_any_case(all, word);
    if (at == std::string::npos) continue;
    const std::size_t line = all.rfind('\n', at) + 1;
    const std::size_t blank = at - line > kLead ? all.find(' ', at - kLead) : std::string::npos;
    const std::size_t from = blank < at ? blank + 1 : line;
    return (from > line ? "\u2026" : "") + all.substr(from, all.find('\n', at) - from);
  }
  return {};
}

}  // namespace wl
