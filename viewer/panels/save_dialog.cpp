#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/formats/write.hpp"
#include "host/services/session/folder.hpp"
#include "viewer/panels/dialogs.hpp"

namespace wl {
namespace {

class SaveForm final : public Form {
 public:
  SaveForm(const Ui& ui, std::string& folder) : Form("Save", 640), folder_(folder) {
    const DocumentState& document = ui.session.document();
    const std::filesystem::path file = document.file();
    std::error_code ignored;
    const std::filesystem::path beside_file =
        typed_path(std::filesystem::current_path(ignored), "." / file.parent_path());
    enter(folder.empty() || !file.empty() ? beside_file : std::filesystem::path(folder));
    name_ = suggested_file_name(file, document.name);
  }

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    if (icon_button(ui, "up", icon::kUp, Emphasis::Plain, 30)) enter(std::filesystem::path(folder_).parent_path());
    tooltip(ui, "The folder above");
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    label(elided_start(folder_, ImGui::GetContentRegionAvail().x), style.faint);

    const bool chosen = draw_entries(ui, key);
    take_focus();
    // A text box that has the keyboard keeps its own copy of the text, so a name from the list needs a new box.
    ImGui::PushID(names_set_);
    if (text_box("##name", name_, "A file's name or path")) replacing_.clear(), problem.clear();
    ImGui::PopID();
    paragraph("The extension sets the format: .rle, .mc, .cells, .lif, .npy, .pbm or .wlife", style.faint, 0,
              style.small);
    const char* verb = !replacing_.empty() ? "Replace" : title;
    finish(ui, chosen ? "Enter" : key, verb, [&] { accept(ui); });
  }

 private:
  /// Returns whether one was opened.
  bool draw_entries(const Ui& ui, std::string_view key) {
    const int count = static_cast<int>(entries_.size());
    const int moved = count == 0 ? 0 : key == "Down" ? 1 : key == "Up" ? -1 : 0;
    if (moved != 0) select(std::clamp(selected_ + moved, 0, count - 1));
    bool opened = false;
    ImGui::PushID(folder_.c_str());
    ImGui::BeginChild("entries", {0, std::min(ui.style.px(340), ui.screen().y - ui.style.px(300))}, true);
    for (int row = 0; row < count; ++row) {
      const FolderEntry& entry = entries_[row];
      const std::string text = fmt::format("{}  {}", entry.folder ? icon::kFolder : icon::kFile, entry.name);
      if (list_row(ui, row, text, row == selected_)) {
        select(row);
        opened = ImGui::IsMouseDoubleClicked(0);
      }
      if (moved != 0 && row == selected_) ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
    ImGui::PopID();
    return opened;
  }

  void set_name(std::string name) {
    name_ = std::move(name);
    ++names_set_;
    wants_focus = true;
    replacing_.clear();
    problem.clear();
  }

  void select(int row) {
    if (selected_ < 0) typed_ = name_;
    selected_ = row;
    set_name(entries_[row].name);
  }

  void enter(const std::filesystem::path& folder) {
    folder_ = folder.string();
    entries_ = list_folder(folder);
    selected_ = -1;
  }

  void accept(const Ui& ui) {
    if (name_.empty()) throw InputError("choose a file, or type its name");
    std::filesystem::path path = typed_path(folder_, name_);
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
      set_name(selected_ >= 0 ? typed_ : "");
      return enter(path);
    }
    if (!path.has_extension()) path += ".rle";
    check_pattern_path(path.string());
    if (std::filesystem::exists(path, ignored) && path != std::exchange(replacing_, path)) {
      throw InputError(fmt::format("{} exists. Replace it?", path.filename().string()));
    }
    ui.session.save(path.string());
  }

  std::string& folder_;
  std::vector<FolderEntry> entries_;
  int selected_ = -1;
  std::string name_;
  std::string typed_;  // The name before the list was used, which comes back on entering a folder.
  int names_set_ = 0;
  std::filesystem::path replacing_;  // The file that the user has been asked about.
};

}  // namespace

std::unique_ptr<Form> make_save_form(const Ui& ui, std::string& folder) {
  return std::make_unique<SaveForm>(ui, folder);
}

}  // namespace wl
