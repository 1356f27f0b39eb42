// The dialogs that choose what is on the board: a new one, a built-in pattern, another rule.
#include <fmt/format.h>

#include <algorithm>

#include <cctype>
#include <cmath>

#include "host/base/error.hpp"
#include "host/io/formats/builtin.hpp"
#include "host/io/formats/read.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/request/grid_option.hpp"
#include "viewer/panels/dialogs.hpp"

namespace wl {
namespace {

void field_name(const Ui& ui, std::string_view name) {
  ImGui::AlignTextToFramePadding();
  label(name, ui.style.faint);
  ImGui::SameLine(ui.style.px(100));
}

class NewBoardForm final : public Form {
 public:
  NewBoardForm(const Ui& ui, BoardRequest& last)
      : Form("New board", 500),
        last_(last),
        size_(fmt::format("{}x{}", last.soup->width, last.soup->height)),
        grid_(last.grid),
        percent_(static_cast<float>(last.density * 100)),
        seed_(std::to_string(last.seed + 1)),
        rule_(ui.session.frame() ? ui.session.frame()->rule.name() : Rule().name()) {}

  void draw(const Ui& ui, std::string_view key) override {
    field_name(ui, "Size");
    take_focus();
    text_box("##size", size_, "1024x1024");
    field_name(ui, "Grid");
    for (const auto& [value, name] : {std::pair{"infinite", "Infinite"}, {"torus", "Torus"}, {"plane", "Dead edges"}}) {
      if (ImGui::RadioButton(name, grid_ == value)) grid_ = value;
      ImGui::SameLine(0, ui.style.px(16));
    }
    ImGui::NewLine();
    field_name(ui, "Density");
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##density", &percent_, 0, 100, percent_ > 0 ? "%.0f%%" : "Empty", ImGuiSliderFlags_AlwaysClamp);
    field_name(ui, "Seed");
    text_box("##seed", seed_);
    field_name(ui, "Rule");
    text_box("##rule", rule_);
    finish(ui, key, "Create", [&] { create(ui); });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    if (ImGui::Button("Empty plane")) {
      ui.session.open({.rule = ui.session.frame() ? ui.session.frame()->rule.name() : ""});
    }
  }

 private:
  void create(const Ui& ui) {
    const Size size = parse_size(size_);
    const BigInt seed = parse_count(seed_);
    if (!seed.fits_ulong_p()) throw InputError("a seed must be less than 2^64");
    const bool rule_has_grid = open_rule(rule_, ui.session.document().rule_search()).grid.has_value();
    const Grid grid = parse_grid_option(grid_, size);
    last_ = {
        .rule = rule_, .grid = grid_, .soup = size, .density = std::round(percent_) / 100.0, .seed = seed.get_ui()};
    BoardRequest request = last_;
    if (request.density == 0) {
      request.soup.reset();
      if (grid.bounded()) request.grid = grid.suffix().substr(1);
    } else {
      ui.session.fill_density = request.density;
    }
    if (rule_has_grid) request.grid.clear();
    ui.session.open(request);
  }

  BoardRequest& last_;
  std::string size_;
  std::string grid_;
  float percent_;
  std::string seed_;
  std::string rule_;
};

class RuleForm final : public Form {
 public:
  explicit RuleForm(const Ui& ui) : Form("Change the rule", 520) {
    if (const std::optional<Frame>& frame = ui.session.frame()) {
      text_ = rule_string(frame->rule, frame->grid);
      grid_ = frame->grid;
    }
  }

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    take_focus();
    text_box("##rule", text_);
    paragraph(
        "A name, any of Golly's notations, or the name or path of a .rule file. A suffix such as :T512,512 sets the "
        "grid, and :P0,0 makes it infinite.",
        style.faint, 0, style.small);
    bool chosen = false;
    ImGui::BeginChild("names", {0, std::min(style.px(250), ui.screen().y - style.px(problem.empty() ? 250 : 300))},
                      true);
    int id = 0;
    for (const NamedRule& rule : named_rules()) {
      const std::string spelling = std::string(rule.spelling) + grid_.suffix();
      if (!list_row(ui, id++, rule.name, text_ == spelling, rule.spelling, style.px(210))) continue;
      text_ = spelling;
      chosen = ImGui::IsMouseDoubleClicked(0);
    }
    ImGui::EndChild();
    if (std::optional<std::string> refusal = ui.session.take_dialog_problem()) problem = std::move(*refusal);
    finish(ui, chosen ? "Enter" : key, "Change", [&] { ui.session.change_rule(text_); });
  }

 private:
  std::string text_;
  Grid grid_;
};

class LibraryForm final : public Form {
 public:
  LibraryForm() : Form("Built-in patterns", 820) {
    // Only the notes are wanted. A rule that has every state spares the search for each pattern's own.
    const ReadOptions any_states{.rule = Rule::parse("//256")};
    for (const BuiltinPattern& builtin : builtin_patterns()) {
      const Notes notes = read_pattern(builtin.rle, any_states).notes;
      entries_.push_back({&builtin, notes.name, notes.comments.empty() ? "" : notes.comments.front()});
    }
  }

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    take_focus();
    if (text_box("##search", search_, "Search")) chosen_ = 0;
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_) {
      if (mentions(entry.title) || mentions(entry.builtin->name)) found.push_back(&entry);
    }
    for (const Entry& entry : entries_) {
      if (mentions(entry.description) && std::ranges::count(found, &entry) == 0) found.push_back(&entry);
    }
    const int count = static_cast<int>(found.size());
    const int moved = key == "Down" ? 1 : key == "Up" ? -1 : 0;
    chosen_ = std::clamp(chosen_ + moved, 0, std::max(count - 1, 0));

    bool opened = false;
    ImGui::BeginChild("patterns", {0, std::min(style.px(400), ui.screen().y - style.px(220))}, true);
    for (int row = 0; row < count; ++row) {
      if (list_row(ui, row, found[row]->title, row == chosen_, found[row]->description, style.px(220))) {
        chosen_ = row;
        opened = ImGui::IsMouseDoubleClicked(0);
      }
      if (moved != 0 && row == chosen_) ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
    finish(ui, opened ? "Enter" : key, "Open", [&] {
      if (found.empty()) throw InputError("no built-in pattern matches that");
      ui.session.open({.pattern = std::string(found[chosen_]->builtin->name)});
    });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    if (ImGui::Button("Place on this board") && !found.empty()) {
      ui.session.close_dialog();
      ui.session.editor().lift(std::string(found[chosen_]->builtin->rle), found[chosen_]->title);
    }
  }

 private:
  struct Entry {
    const BuiltinPattern* builtin;
    std::string title;
    std::string description;
  };

  [[nodiscard]] bool mentions(std::string_view text) const {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return search_.empty() || !std::ranges::search(text, search_, {}, lower, lower).empty();
  }

  std::vector<Entry> entries_;
  std::string search_;
  int chosen_ = 0;
};

}  // namespace

std::unique_ptr<Form> make_new_board_form(const Ui& ui, BoardRequest& last) {
  return std::make_unique<NewBoardForm>(ui, last);
}

std::unique_ptr<Form> make_rule_form(const Ui& ui) { return std::make_unique<RuleForm>(ui); }

std::unique_ptr<Form> make_library_form() { return std::make_unique<LibraryForm>(); }

}  // namespace wl
