#include "viewer/panels/gui.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "host/base/error.hpp"
#include "viewer/panels/button_bar.hpp"
#include "viewer/panels/census_panel.hpp"
#include "viewer/panels/dialogs.hpp"
#include "viewer/panels/edit_bars.hpp"
#include "viewer/panels/hud.hpp"
#include "viewer/panels/messages.hpp"
#include "viewer/panels/minimap.hpp"
#include "viewer/panels/overlays.hpp"
#include "viewer/panels/state_palette.hpp"
#include "viewer/panels/tab_strip.hpp"
#include "viewer/panels/transport.hpp"

namespace wl {
namespace {

/// What text boxes need.
constexpr std::array<std::pair<std::string_view, ImGuiKey>, 13> kEditingKeys{{{"Tab", ImGuiKey_Tab},
                                                                              {"Left", ImGuiKey_LeftArrow},
                                                                              {"Right", ImGuiKey_RightArrow},
                                                                              {"Home", ImGuiKey_Home},
                                                                              {"End", ImGuiKey_End},
                                                                              {"Delete", ImGuiKey_Delete},
                                                                              {"Backspace", ImGuiKey_Backspace},
                                                                              {"A", ImGuiKey_A},
                                                                              {"C", ImGuiKey_C},
                                                                              {"V", ImGuiKey_V},
                                                                              {"X", ImGuiKey_X},
                                                                              {"Y", ImGuiKey_Y},
                                                                              {"Z", ImGuiKey_Z}}};

/// What only a box of several lines needs.
constexpr std::array<std::pair<std::string_view, ImGuiKey>, 3> kLineKeys{
    {{"Enter", ImGuiKey_Enter}, {"Up", ImGuiKey_UpArrow}, {"Down", ImGuiKey_DownArrow}}};

// ImGui 1.87 replaced its input state with events. Debian 12 and Ubuntu 22.04 have 1.86.
#if IMGUI_VERSION_NUM >= 18700
void prepare_imgui_input(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }
void feed_pointer(ImGuiIO& io, ImVec2 at) { io.AddMousePosEvent(at.x, at.y); }
void feed_button(ImGuiIO& io, int button, bool down) { io.AddMouseButtonEvent(button, down); }
void feed_wheel(ImGuiIO& io, float notches) { io.AddMouseWheelEvent(0, notches); }
void feed_key(ImGuiIO& io, ImGuiKey key, bool down) { io.AddKeyEvent(key, down); }
void feed_modifiers(ImGuiIO& io, Modifiers held) {
  io.AddKeyEvent(ImGuiMod_Ctrl, held.control);
  io.AddKeyEvent(ImGuiMod_Shift, held.shift);
}
#else
void prepare_imgui_input(ImGuiIO& io) {
  for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
}
void feed_pointer(ImGuiIO& io, ImVec2 at) { io.MousePos = at; }
void feed_button(ImGuiIO& io, int button, bool down) { io.MouseDown[button] = down; }
void feed_wheel(ImGuiIO& io, float notches) { io.MouseWheel += notches; }
void feed_key(ImGuiIO& io, ImGuiKey key, bool down) { io.KeysDown[key] = down; }
void feed_modifiers(ImGuiIO& io, Modifiers held) {
  io.KeyCtrl = held.control;
  io.KeyShift = held.shift;
}
#endif

// From ImGui 1.92 the renderer would manage the font's texture. Style does that, in the same way for every version.
#if IMGUI_VERSION_NUM >= 19200
void keep_font_texture() { ImGui::GetIO().BackendFlags &= ~ImGuiBackendFlags_RendererHasTextures; }
void render(ImDrawData& data) {
  data.Textures = nullptr;
  ImGui_ImplOpenGL3_RenderDrawData(&data);
}
#else
void keep_font_texture() {}
void render(ImDrawData& data) { ImGui_ImplOpenGL3_RenderDrawData(&data); }
#endif

}  // namespace

struct Gui::Parts {
  struct ImGuiScope {
    ImGuiScope() {
      ImGui::CreateContext();
      if (!ImGui_ImplOpenGL3_Init("#version 330 core") || !ImGui_ImplOpenGL3_CreateDeviceObjects()) {
        throw RunError("Dear ImGui's OpenGL renderer cannot start");
      }
      keep_font_texture();
    }
    ~ImGuiScope() {
      ImGui_ImplOpenGL3_Shutdown();
      ImGui::DestroyContext();
    }
    ImGuiScope(const ImGuiScope&) = delete;
    ImGuiScope& operator=(const ImGuiScope&) = delete;
  };

  Desktop& desktop;
  std::string clipboard;  ///< Keeps what ImGui was last given.
  ImGuiScope context;
  Style style;
  RuleColours colours;
  Overlays overlays;
  Minimap minimap;
  StatePalette palette;
  Transport transport;
  Dialogs dialogs;
  Messages messages;
  std::optional<Layout> layout;
  double now = 0;
  double last_frame = 0;
  HudState hud;
  bool close_menu = false;
};

Gui::Gui(Session& session) : session_(session), parts_(new Parts{.desktop = session.desktop()}) {
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = &parts_->style.fallbacks;
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.ClipboardUserData = parts_.get();
  io.GetClipboardTextFn = [](void* data) {
    Parts& parts = *static_cast<Parts*>(data);
    parts.clipboard = parts.desktop.clipboard();
    return parts.clipboard.c_str();
  };
  io.SetClipboardTextFn = [](void* data, const char* text) { static_cast<Parts*>(data)->desktop.set_clipboard(text); };
  prepare_imgui_input(io);
}

Gui::~Gui() = default;

bool Gui::resize(glm::ivec2 size, double scale) {
  // A small window gets small panels, rather than panels that overlap.
  scale = std::clamp(std::floor(std::min(size.x / 760.0, size.y / 560.0) * 8) / 8, 0.625, std::max(scale, 0.625));
  parts_->style.set_scale(static_cast<float>(scale));
  const Style& style = parts_->style;
  const bool panels = session_.looks().panels;
  Layout layout{.size = size,
                .room = {{0, 0}, size},
                .minimap = panels && !style.cramped(to_im(size)) ? minimap_size(style) : glm::ivec2(),
                .scale = scale};
  if (panels) layout.room = room_between_panels(style, size);
  if (panels && has_edit_bar(session_)) layout.room.max.y -= button_bar_height(style);
  if (layout == std::exchange(parts_->layout, layout)) return false;
  session_.set_layout(layout);
  ImGui::GetIO().DisplaySize = to_im(size);
  update();
  return true;
}

void Gui::set_time(double now) { parts_->now = now; }

void Gui::point(std::optional<Pixel> at) {
  feed_pointer(ImGui::GetIO(), at ? to_im(*at) : ImVec2(-FLT_MAX, -FLT_MAX));
  run_frame();
}

void Gui::click(const ButtonEvent& event) {
  feed_button(ImGui::GetIO(), static_cast<int>(event.button), event.down);
  update();
}

void Gui::scroll(double notches) {
  feed_wheel(ImGui::GetIO(), static_cast<float>(notches));
  update();
}

void Gui::press(const KeyEvent& event) {
  ImGuiIO& io = ImGui::GetIO();
  const auto* editing = std::ranges::find(kEditingKeys, event.name, &std::pair<std::string_view, ImGuiKey>::first);
  const auto* line = std::ranges::find(kLineKeys, event.name, &std::pair<std::string_view, ImGuiKey>::first);
  const bool in_lines = line != kLineKeys.end() && parts_->dialogs.edits_lines() && !event.modifiers.control;
  if (editing != kEditingKeys.end() || in_lines) {
    const ImGuiKey key = in_lines ? line->second : editing->second;
    if (event.name == "Left" || event.name == "Right" || event.name == "Tab") parts_->dialogs.press(event.name);
    feed_modifiers(io, event.modifiers);
    feed_key(io, key, true);
    run_frame();
    feed_modifiers(io, {});
    feed_key(io, key, false);
  } else if (event.name == "Esc") {
    parts_->hud.menu_open ? void(parts_->close_menu = true) : session_.close_dialog();
  } else if (!event.repeat || event.name != "Enter") {
    parts_->dialogs.press(event.name);
  }
  update();
}

void Gui::type(char32_t letter) {
  ImGui::GetIO().AddInputCharacter(letter);
  if (letter < 128) parts_->dialogs.press({static_cast<char>(letter)});
  update();
}

bool Gui::has_pointer() const { return ImGui::GetIO().WantCaptureMouse || has_keyboard(); }

bool Gui::has_keyboard() const { return session_.dialog() != Dialog::None || parts_->hud.menu_open; }

bool Gui::over_text() const { return ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput; }

void Gui::update() {
  // A panel takes one frame to learn its size, another to be placed by it, and a third to take the keyboard.
  for (int frame = 0; frame < 3; ++frame) run_frame();
}

void Gui::run_frame(bool drawn) {
  Parts& parts = *parts_;
  if (!parts.layout) return;
  const double elapsed = parts.now - std::exchange(parts.last_frame, parts.now);
  ImGui::GetIO().DeltaTime = static_cast<float>(std::clamp(elapsed, 1e-6, 1.0));
  parts.style.set_theme(*session_.looks().theme);
  parts.style.load_missing_letters();
  ImGui::NewFrame();
  if (session_.frame()) parts.colours.update(*parts.style.theme, session_.frame()->rule);
  const Ui ui{session_, parts.style, parts.colours, drawn};
  float tabs_bottom = 0;
  if (session_.frame() && session_.looks().panels) {
    const bool close_menu = std::exchange(parts.close_menu, false);
    parts.hud = draw_hud(ui, close_menu);
    const float minimap_left = ui.screen().x - ui.margin() - static_cast<float>(parts.layout->minimap.x);
    tabs_bottom = draw_tab_strip(ui, parts.hud.heading_right + ui.style.px(8), minimap_left - ui.style.px(20));
    parts.minimap.draw(ui);
    parts.palette.draw(ui);
    draw_census(ui);
    parts.transport.draw(ui);
    parts.hud.menu_open |= draw_edit_bar(ui, close_menu);
  } else {
    parts.hud = {};
  }
  parts.dialogs.draw(ui);
  parts.messages.draw(ui, parts.layout->room, parts.hud.heading_right, tabs_bottom);
  if (drawn) parts.overlays.draw(ui);
  ImGui::Render();
}

void Gui::draw() {
  run_frame(true);
  if (parts_->style.fallbacks.outdated()) run_frame(true);
  if (parts_->layout) render(*ImGui::GetDrawData());
}

}  // namespace wl
