#include "viewer/panels/file_views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/services/session/folder.hpp"
#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

bool can_be_previewed(const ListedFile& file) { return !file.folder && is_pattern_file_name(file.path); }

/// Its thumbnail, or an icon that says why it has none.
void draw_file_picture(const Ui& ui, Thumbnails& thumbnails, const ListedFile& file, ImVec2 corner, ImVec2 size) {
  const FilePreview* const preview = ui.session.browser().previews().find(file.path);
  if (can_be_previewed(file)) {
    thumbnails.draw(ui, preview != nullptr ? preview->thumbnail : nullptr, corner, size);
    if (preview == nullptr || preview->thumbnail) return;
  }
  const bool bad = preview != nullptr && !preview->too_large;
  const char* const glyph = file.folder ? icon::kFolder : bad ? icon::kWarning : icon::kFile;
  const ImVec2 at = corner + (size - ImGui::CalcTextSize(glyph)) * 0.5F;
  ImGui::GetWindowDrawList()->AddText({std::round(at.x), std::round(at.y)},
                                      file.folder ? ui.style.accent
                                      : bad       ? ui.style.warning
                                                  : ui.style.faint,
                                      glyph);
}

void draw_centred_hint(const Ui& ui, const char* text) {
  ImGui::SetCursorPos((ImGui::GetWindowSize() - ImGui::CalcTextSize(text)) * 0.5F);
  label(text, ui.style.faint);
}

/// What is said under a file's name.
std::string file_caption(const ListedFile& file, const FileQuery& query) {
  std::string excerpt = query.excerpt(file);
  if (!excerpt.empty()) return excerpt;
  if (!file.title.empty() && file.title != file.name) {
    return file.author.empty() ? file.title : fmt::format("{}  \u00b7  {}", file.title, file.author);
  }
  // Many files begin by giving their own name.
  std::string_view rest = file.comments;
  const std::string_view first = rest.substr(0, rest.find('\n'));
  if (!rest.empty() && file.name.starts_with(first)) rest.remove_prefix(first.size() + 1);
  return std::string(rest.substr(0, rest.find('\n')));
}

}  // namespace

bool FileList::draw(const Ui& ui, std::string_view key, ImVec2 size) {
  const Style& style = ui.style;
  FileBrowser& browser = ui.session.browser();
  const float pitch = style.px(52);
  const int page = std::max(static_cast<int>(size.y / pitch), 1);
  const int moved = key == "Down" ? 1 : key == "Up" ? -1 : key == "PageDown" ? page : key == "PageUp" ? -page : 0;
  if (moved != 0) browser.select(browser.selected().value_or(-1) + moved);

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
  ImGui::SetNextWindowContentSize({0, pitch * static_cast<float>(browser.count())});
  ImGui::BeginChild("files", size, true);
  ImGui::PopStyleVar();
  const float scroll = ImGui::GetScrollY();
  if (std::exchange(to_top_, false)) ImGui::SetScrollY(0);
  const std::optional<int> selected = browser.selected();
  if (moved != 0 && selected) {
    const float top = pitch * static_cast<float>(*selected);
    ImGui::SetScrollY(std::min(std::max(scroll, top + pitch - size.y), top));
  }

  std::vector<std::string> wanted;
  if (selected && can_be_previewed(browser.row(*selected))) wanted.push_back(browser.row(*selected).path);
  bool opened = false;
  const ImVec2 row_size{ImGui::GetContentRegionAvail().x, pitch};
  const int end = std::min(static_cast<int>((scroll + size.y) / pitch) + 1, browser.count());
  for (int row = static_cast<int>(scroll / pitch); row < end; ++row) {
    const ListedFile& file = browser.row(row);
    if (can_be_previewed(file)) wanted.push_back(file.path);
    ImGui::SetCursorPos({0, pitch * static_cast<float>(row)});
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(row);
    ImGui::InvisibleButton("file", row_size);
    ImGui::PopID();
    if (ImGui::IsItemActivated()) {
      opened = ImGui::IsMouseDoubleClicked(0) && browser.chosen() && row == selected;
      browser.select(row);
    }
    if (!ui.drawn) continue;
    const ImU32 fill = row == selected          ? colour_of(style.theme->accent, 0.2F)
                       : ImGui::IsItemHovered() ? style.hover
                                                : 0;
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + row_size, fill, style.px(6));
    draw_row(ui, file, corner, row_size);
  }
  browser.previews().want(std::move(wanted));
  if (browser.count() == 0 && !browser.busy()) {
    draw_centred_hint(ui, browser.query().empty() ? "Nothing is here" : "Nothing matches. Tab tries the next place.");
  }
  ImGui::EndChild();
  return opened;
}

void FileList::draw_row(const Ui& ui, const ListedFile& file, ImVec2 corner, ImVec2 size) {
  const Style& style = ui.style;
  draw_file_picture(ui, thumbnails_, file, corner + style.px(5, 4), {style.px(60), size.y - style.px(8)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float left = style.px(76);
  const float room = size.x - left - style.px(10);
  const std::string caption = file_caption(file, ui.session.browser().query());
  const std::string name = elided(file.name, room);
  const float top = style.px(caption.empty() ? 17 : 8);
  const float spare = room - ImGui::CalcTextSize(name.c_str()).x - style.px(16);
  list.AddText(corner + ImVec2(left, top), style.text, name.c_str());
  ImGui::PushFont(style.small);
  list.AddText(corner + ImVec2(left, style.px(29)), style.faint, elided(caption, room).c_str());
  if (spare > style.px(40)) {
    const std::string place = elided_start(file.place, spare);
    list.AddText(corner + ImVec2(std::round(left + room - ImGui::CalcTextSize(place.c_str()).x), top + style.px(2)),
                 style.faint, place.c_str());
  }
  ImGui::PopFont();
}

void FileDetails::draw(const Ui& ui, ImVec2 size) {
  const Style& style = ui.style;
  FileBrowser& browser = ui.session.browser();
  const std::optional<int> selected = browser.selected();
  if (!selected || browser.row(*selected).folder) {
    ImGui::BeginChild("details", size, false, ImGuiWindowFlags_NoBackground);
    const char* const hint = selected ? "Enter goes into this folder" : "\u2191 and \u2193 choose a file";
    if (browser.count() > 0) draw_centred_hint(ui, hint);
    return ImGui::EndChild();
  }
  const ListedFile& file = browser.row(*selected);
  ImGui::BeginGroup();
  const ImVec2 picture{size.x, std::min(style.px(210), std::round(size.y * 0.55F))};
  draw_file_picture(ui, thumbnails_, file, ImGui::GetCursorScreenPos(), picture);
  ImGui::Dummy(picture);
  ImGui::BeginChild("notes", {size.x, size.y - picture.y - ImGui::GetStyle().ItemSpacing.y}, false,
                    ImGuiWindowFlags_NoBackground);
  if (file.path != std::exchange(shown_, file.path)) ImGui::SetScrollY(0);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(0, 4));
  paragraph(file.title.empty() ? file.name : file.title, style.text);
  if (!file.author.empty()) paragraph(file.author, style.faint, 0, style.small);
  const FilePreview* const preview = browser.previews().find(file.path);
  if (preview != nullptr && preview->thumbnail) {
    const Census& census = preview->thumbnail->census;
    const BigRect box = census.bounds.value_or(BigRect{});
    paragraph(fmt::format("{} {} in {} \u00d7 {}\n{}", count_text(census.population),
                          census.population == 1 ? "cell" : "cells", count_text(box.width), count_text(box.height),
                          shortened(preview->rule, 200)),
              style.accent, 0, style.small);
  } else if (preview != nullptr) {
    paragraph(as_sentence(preview->problem), preview->too_large ? style.faint : style.warning, 0, style.small);
  }
  if (!file.comments.empty()) paragraph(reflowed(file.comments), style.faint, 0, style.small);
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::EndGroup();
}

}  // namespace wl
