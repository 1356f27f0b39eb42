#include "host/services/session/credit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "host/io/formats/encoding.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

constexpr std::string_view kBasedOn = "Based on ";
constexpr std::string_view kEditedMark = " (edited)";

std::vector<std::string> based_on_comments(const Notes& source, const std::string& file_name) {
  const bool credited = !source.comments.empty() && source.comments.front().starts_with(kBasedOn);
  // With no author line, the discoverer is often named in the comments.
  if (source.author.empty() && (source.comments.empty() || credited)) return {};
  const std::string& title = source.name.empty() ? file_name : source.name;
  std::string line = fmt::format("{}{}{}{}", kBasedOn, title.empty() ? "a pattern" : title,
                                 source.author.empty() ? "" : ", by ", source.author);
  if (!line.ends_with('.')) line += '.';
  if (source.comments.empty()) return {line};
  return {line, "The comments below are about the original."};
}

}  // namespace

Credit::Credit(Notes notes) : unedited_(std::make_shared<const Notes>(std::move(notes))), edited_(unedited_) {}

Credit::Credit(Notes source, const std::string& file_name) : Credit(std::move(source)) {
  source_name_ = unedited_->name;
  source_author_ = unedited_->author;
  based_on_ = based_on_comments(*unedited_, file_name);
  derive();
}

void Credit::rewrite(Notes notes, bool edited) {
  unedited_ = std::make_shared<const Notes>(std::move(notes));
  if (edited) based_on_.clear();
  derive();
}

void Credit::set_user(const std::string& user) {
  if (user.empty() || user != source_author_) return;
  based_on_.clear();
  derive();
}

void Credit::derive() {
  edited_ = unedited_;
  if (based_on_.empty()) return;
  Notes notes = *unedited_;
  if (notes.author == source_author_) notes.author.clear();
  if (!notes.name.empty() && notes.name == source_name_ && !notes.name.ends_with(kEditedMark)) {
    notes.name += kEditedMark;
  }
  notes.comments.insert(notes.comments.begin(), based_on_.begin(), based_on_.end());
  edited_ = std::make_shared<const Notes>(std::move(notes));
}

Notes tidied(Notes notes) {
  notes.name = text::trim(formats::printable_line(notes.name));
  notes.author = text::trim(formats::printable_line(notes.author));
  for (std::string& comment : notes.comments) comment = text::trim_right(formats::printable_line(comment));
  return notes;
}

std::string text_of_comments(const std::vector<std::string>& comments) {
  return fmt::format("{}", fmt::join(comments, "\n"));
}

std::vector<std::string> comments_of_text(std::string_view text) {
  std::vector<std::string> comments;
  for (text = text::trim_right(text); !text.empty();) {
    comments.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), comments.back().size() + 1));
  }
  return comments;
}

}  // namespace wl
