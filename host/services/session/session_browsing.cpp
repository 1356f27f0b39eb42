// Session: going through the files of a folder.
#include <fmt/format.h>

#include "host/io/formats/encoding.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/session.hpp"

namespace wl {

void Session::open_sibling(bool after) {
  // The last file to be asked for may still be opening, or may have been refused. The next lies beyond it.
  const bool stepping =
      last_sibling_ && last_sibling_->tab == tabs_.front() && !document().modified && document().saved_path.empty();
  const std::string from = stepping ? last_sibling_->path : document().file();
  if (from.empty()) return notices_.info("This board is not from a file");
  std::error_code ignored;
  const std::optional<SiblingFile> sibling = sibling_file(std::filesystem::absolute(from, ignored), after);
  if (!sibling) return notices_.info(fmt::format("This is the {} pattern of its folder", after ? "last" : "first"));
  open({.pattern = sibling->path.string()});
  if (document().modified) return;
  last_sibling_ = {tabs_.front(), sibling->path.string()};
  notices_.info(fmt::format("{}  \u00b7  {} of {}", formats::printable_line(sibling->path.filename().string()),
                            count_text(sibling->number), count_text(sibling->count)));
}

}  // namespace wl
