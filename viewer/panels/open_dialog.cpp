#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/readouts.hpp"
#include "viewer/panels/dialogs.hpp"
#include "viewer/panels/file_views.hpp"

namespace wl {
namespace {

class OpenForm final : public Form {
 public:
  OpenForm(const Ui& ui, std::string& folder) : Form("Open", 940), browser_(ui.session.browser()), folder_(folder) {
    const DocumentState& document = ui.session.document();
    std::error_code ignored;
    const std::filesystem::path current = std::filesystem::current_path(ignored);
    if (!ui.session.settings().recent_files.empty()) places_.push_back({"Recent", {}, "The files that were used last"});
    add_place("Here", current, "Where warplife was started");
    add_place("Home", typed_path(current, "~"), "Your home folder");
    if (const auto golly = golly_patterns_folder()) add_place("Golly", *golly, "The patterns that came with Golly");

    const std::filesystem::path file = document.file();
    if (folder.empty() && file.empty()) folder = ui.session.settings().folder;
    browser_.previews().reset(document.rule_folders);
    enter(std::filesystem::is_directory(folder, ignored) ? std::filesystem::path(folder)
                                                         : typed_path(current, "." / file.parent_path()));
  }
  ~OpenForm() override { browser_.close(); }

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    wants_focus = wants_focus || !ImGui::IsAnyItemActive();
    take_focus();
    // A text box that has the keyboard keeps its own copy of the text, so clearing it needs a new box.
    ImGui::PushID(boxes_);
    if (text_box("##search", text_, "Search names, titles and comments, or type a path")) {
      browser_.type(text_);
      start_afresh();
    }
    ImGui::PopID();
    draw_places(ui, key);

    const float room = ImGui::GetContentRegionAvail().x;
    const float height = std::min(style.px(470), ui.screen().y - style.px(problem.empty() ? 232 : 274));
    const bool wide = room > style.px(640) && height > style.px(260);
    const bool opened = list_.draw(ui, key, {wide ? room - style.px(296) : room, height});
    if (wide) {
      ImGui::SameLine(0, style.px(16));
      details_.draw(ui, {style.px(280), height});
    }

    const std::optional<int> row = browser_.selected();
    if (ui.drawn) seen_ = row ? browser_.row(*row).path : "";
    const bool awaited = awaiting_search_ && !browser_.busy();
    finish(ui, opened || awaited ? "Enter" : key, "Open", [&] { accept(ui); });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + style.px(1));
    ImGui::PushFont(style.small);
    label(elided(summary(), room - style.px(212)), style.faint);
    ImGui::PopFont();
  }

 private:
  struct Place {
    const char* name;
    std::filesystem::path folder;  ///< Empty for the recent files.
    const char* meaning;
  };

  void add_place(const char* name, const std::filesystem::path& folder, const char* meaning) {
    std::erase_if(places_, [&](const Place& place) { return place.folder == folder; });
    if (std::error_code absent; std::filesystem::is_directory(folder, absent))
      places_.push_back({name, folder, meaning});
  }

  void draw_places(const Ui& ui, std::string_view key) {
    const Style& style = ui.style;
    const std::filesystem::path listed = browser_.listed();
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    const auto here = std::ranges::find(places_, listed, &Place::folder);
    if (key == "Tab" && !places_.empty()) go_to(ui, here < places_.end() - 1 ? here[1] : places_.front());

    const bool has_parent = listed.has_relative_path();
    if (icon_button(ui, "up", icon::kUp, has_parent ? Emphasis::Plain : Emphasis::Disabled, 28)) {
      enter(listed.parent_path());
    }
    tooltip(ui, "The folder above");
    const float top = ImGui::GetItemRectMin().y;
    ImGui::PushFont(style.small);
    float left = right;
    for (const Place& place : places_) left -= chip_width(ui, place.name) + style.px(4);
    const std::string path = listed.empty() ? "Recent files" : formats::printable_line(listed.string());
    ImGui::GetWindowDrawList()->AddText({ImGui::GetItemRectMax().x + style.px(8), top + style.px(7)}, style.faint,
                                        elided_start(path, left - ImGui::GetCursorPosX() - style.px(44)).c_str());
    for (const Place& place : places_) {
      ImGui::SameLine(left + style.px(4));
      left += chip_width(ui, place.name) + style.px(4);
      if (chip(ui, place.name, place.folder == listed)) go_to(ui, place);
      tooltip(ui, place.meaning, "Tab");
    }
    ImGui::PopFont();
  }

  [[nodiscard]] std::string summary() const {
    const std::string count = count_text(browser_.count());
    if (browser_.query().empty()) return browser_.count() == 1 ? "1 item" : count + " items";
    return fmt::format("{} found{}", count,
                       browser_.busy()        ? " so far"
                       : browser_.cut_short() ? "; the deepest folders were too many to search"
                                              : "");
  }

  void start_afresh() {
    awaiting_search_ = false;
    problem.clear();
    list_.scroll_to_top();
  }

  void clear_text() {
    text_.clear();
    browser_.type(text_);
    ++boxes_;
    wants_focus = true;
  }

  /// The words stay, to be searched for there.
  void go_to(const Ui& ui, const Place& place) {
    if (text_.find('/') != std::string::npos) clear_text();
    if (place.folder.empty()) {
      browser_.show_files(ui.session.settings().recent_files);
    } else {
      folder_ = place.folder.string();
      browser_.show_folder(place.folder);
    }
    start_afresh();
  }

  void enter(const std::filesystem::path& folder) {
    folder_ = folder.string();
    clear_text();
    browser_.show_folder(folder_);
    start_afresh();
  }

  void accept(const Ui& ui) {
    awaiting_search_ = false;
    std::error_code ignored;
    const std::optional<int> row = browser_.selected();
    std::filesystem::path path = typed_path(browser_.folder(), text_);
    if (browser_.chosen() || text_.empty() || !std::filesystem::exists(path, ignored)) {
      // A user who types ahead of the search means its best match, and not the best so far.
      awaiting_search_ =
          browser_.busy() && !text_.empty() && !browser_.chosen() && (!row || browser_.row(*row).path != seen_);
      if (awaiting_search_) return;
      if (!row && text_.empty()) throw InputError("choose a file, or type its name");
      if (!row) throw InputError(fmt::format("there is no file {}, and none matches", path.string()));
      path = browser_.row(*row).path;
    }
    if (std::filesystem::is_directory(path, ignored)) return enter(path);
    if (!std::filesystem::is_regular_file(path, ignored)) {
      throw InputError(fmt::format("{} is not an ordinary file", path.string()));
    }
    ui.session.open({.pattern = path.string()});
  }

  FileBrowser& browser_;
  std::string& folder_;
  std::vector<Place> places_;
  std::string text_;
  int boxes_ = 0;
  std::string seen_;  // The selected file, as it was last drawn.
  bool awaiting_search_ = false;
  FileList list_;
  FileDetails details_;
};

}  // namespace

std::unique_ptr<Form> make_open_form(const Ui& ui, std::string& folder) {
  return std::make_unique<OpenForm>(ui, folder);
}

}  // namespace wl
