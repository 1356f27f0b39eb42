// Session: what its dialogs do, and the guard on unsaved edits.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/images/png.hpp"
#include "host/model/rules/text.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/session.hpp"

namespace wl {
namespace {

/// Whether `text` is a sound notation or a built-in name, and so has a meaning even if no file is found.
bool is_rule_without_files(const std::string& text) {
  try {
    parse_rule_and_grid(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void Session::show_dialog(Dialog dialog) {
  if (dialog != Dialog::Save) after_saving_ = {};
  dialog_ = dialog;
  dialog_problem_.reset();
  opens_in_tab_ = false;
}

void Session::close_dialog() { show_dialog(Dialog::None); }

void Session::after_jobs(std::function<void()> then) {
  auto reply = [this, then = std::move(then), tab = tabs_.front()] {
    if (tab == tabs_.front() && !tabs_.changing()) then();
  };
  runner_.post(JobRunner::Kind::Required, "Finishing", [reply](Document&, const std::stop_token&) { return reply; });
  finishing_job_ = runner_.posted();
}

void Session::leave_board(std::function<void()> then) {
  playback_.pause();
  // Only a job that has ended tells whether there are unsaved edits. An undo or a redo can change that too, even one
  // that has just been told to stop. More may be posted meanwhile, so the reply looks again.
  if (runner_.has(JobRunner::Kind::Required) || (!runner_.idle() && document().edits != 0)) {
    return after_jobs([this, then = std::move(then)] { leave_board(then); });
  }
  close_dialog();
  if (!document().modified) return then();
  dialog_ = Dialog::Unsaved;
  after_saving_ = std::move(then);
}

void Session::quit(std::vector<Tabs::Id> asked) {
  asked.push_back(tabs_.front());
  leave_board([this, asked = std::move(asked)] {
    for (const Tabs::Tab& tab : tabs_.all()) {
      if (tabs_.state(tab).modified && std::ranges::count(asked, tab.id) == 0) {
        return tabs_.show(tab.id, [this, asked] { quit(asked); });
      }
    }
    quitting_ = true;
  });
}

void Session::new_tab() {
  const auto make = [](const Document& front, const BackendOptions& options) {
    const Rule rule = front.board()->rule();
    return Document({.rule = rule.name(), .rule_folders = front.state().rule_folders}, options, rule);
  };
  tabs_.add(make, [this] { tool_ = Tool::Draw; });
}

void Session::close_tab(Tabs::Id id) {
  const Tabs::Tab* const tab = tabs_.find(id);
  if (tab == nullptr) return;
  if (tabs_.all().size() == 1) return notices_.info("This is the only tab");
  if (id != tabs_.front() && !tab->state.modified) return tabs_.close(id);
  tabs_.show(id, [this, id] { leave_board([this, id] { tabs_.close(id); }); });
}

void Session::restore_tabs(bool show) {
  recovery_.restore(settings().author, [this, show](Tabs::Id first) {
    if (show && dialog_ == Dialog::None && !document().modified) tabs_.show(first);
  });
}

void Session::finish() {
  recovery_.finish();
  settings_.finish();
}

void Session::place_part(const Part& part) {
  if (part.text.empty()) throw InputError(part.description);
  close_dialog();
  editor_.lift(part.text, part.name);
}

void Session::ask_for_part_name() {
  // A job may be about to make the selection, or to move it.
  after_jobs(
      [this] { editor_.selection() ? show_dialog(Dialog::PartName) : notices_.info("Select the part's cells first"); });
}

void Session::save_part(const std::string& name) {
  const std::string line(text::trim(formats::printable_line(name)));
  if (line.empty()) throw InputError("give the part a name");
  close_dialog();
  if (const std::optional<Rect>& selection = editor_.selection()) parts_.add(*selection, line);
}

void Session::set_notes(Notes notes, bool author_is_user) {
  close_dialog();
  notes = tidied(std::move(notes));
  std::string& user = settings().author;
  if (!notes.author.empty() && (author_is_user || user == notes.author)) user = author_is_user ? notes.author : "";
  runner_.edit("Changing the notes", [notes = std::move(notes), user](Document& document) {
    document.set_notes(notes);
    document.set_user(user);
  });
}

void Session::stop_job() {
  if (slow_job() != nullptr && slow_job()->kind == JobRunner::Kind::Required) return runner_.stop_current();
  playback_.pause();
}

void Session::discard_edits() {
  const std::function<void()> then = after_saving_;
  close_dialog();
  if (then) then();
}

void Session::open_rule_file(const std::string& path) {
  close_dialog();
  change_rule(("." / std::filesystem::path(path)).string());
}

void Session::open(BoardRequest request) {
  last_sibling_.reset();
  notices_.heed();
  if (is_rule_file_name(request.pattern)) return open_rule_file(request.pattern);
  if (opens_in_tab_) return open_in_tab(std::move(request));
  request.rule_folders = document().rule_folders;
  const JobRunner::Work work = [this, request, user = settings().author](
                                   Document& document, const std::stop_token& stop) -> JobRunner::Reply {
    Document opened(request, document.options(), document.board()->rule());
    opened.set_user(user);
    const Census census = opened.board()->census();
    if (stop.stop_requested()) return {};
    document = std::move(opened);
    return [this, subject = subject_of(census, document.board()->grid()), empty = !census.bounds,
            file = document.state().source_path] {
      exchange_view({.fitted = subject, .running = playback_.running(), .speed = playback_.speed()});
      if (!file.empty()) settings().note_file(file);
      choose(empty ? Tool::Draw : Tool::Move);
    };
  };
  leave_board([this, work] { runner_.post(JobRunner::Kind::Cancellable, "Opening", work); });
}

void Session::open_in_tab(BoardRequest request) {
  if (is_rule_file_name(request.pattern)) return open_rule_file(request.pattern);
  close_dialog();
  request.rule_folders = document().rule_folders;
  const auto make = [request = std::move(request), user = settings().author](const Document& front,
                                                                             const BackendOptions& options) {
    Document opened(request, options, front.board()->rule());
    opened.set_user(user);
    return opened;
  };
  tabs_.add(make, [this] {
    if (!document().source_path.empty()) settings().note_file(document().source_path);
  });
}

void Session::save(const std::string& path) {
  const std::function<void()> then = after_saving_;
  close_dialog();
  const auto work = [this, path, then, meant = document().timeline](Document& document, const std::stop_token&) {
    if (document.state().timeline != meant) {
      throw InputError(fmt::format("another board was opened first, so nothing was saved to {}", path));
    }
    document.save(path);
    return [this, path, then] {
      notices_.info("Saved " + path);
      settings().note_file(path);
      if (then && !tabs_.changing()) leave_board(then);
    };
  };
  runner_.post(JobRunner::Kind::Required, "Saving", work);
}

void Session::set_rule(const Rule& rule, const Grid& grid) {
  close_dialog();
  runner_.edit("Changing the rule", [rule, grid](Document& document) { document.set_rule(rule, grid); });
}

void Session::change_rule(const std::string& text) {
  const bool typed = dialog_ == Dialog::Rule;
  // Closing at once lets the keys that follow reach the board, and not the dialog's text box.
  if (typed && is_rule_without_files(text)) close_dialog();
  const bool awaited = dialog_ == Dialog::Rule;
  const auto work = [this, text, typed, awaited](Document& document, const std::stop_token&) -> JobRunner::Reply {
    try {
      const RuleAndGrid found = open_rule(text, document.state().rule_search());
      document.set_rule(found.rule, found.grid.value_or(document.board()->grid()));
      return [this, typed, awaited, name = found.rule.name()] {
        if (awaited && dialog_ == Dialog::Rule) close_dialog();
        if (!typed) notices_.info("The rule is now " + name);
      };
    } catch (const Error& error) {
      return [this, awaited, problem = std::string(error.what())] {
        awaited&& dialog_ == Dialog::Rule ? void(dialog_problem_ = problem) : notices_.error(problem);
      };
    }
  };
  runner_.post(JobRunner::Kind::Required, "Changing the rule", work);
}

void Session::save_screenshot(PictureSize size, std::vector<Rgb> pixels) {
  const std::string stem = "warplife-" + (frame_ ? frame_->generation.get_str().substr(0, 40) : "0");
  runner_.post(JobRunner::Kind::Required, "Saving a screenshot",
               [this, stem, size, pixels = std::move(pixels)](Document&, const std::stop_token&) {
                 std::filesystem::path path = std::filesystem::current_path() / (stem + ".png");
                 for (int copy = 2; std::filesystem::exists(path); ++copy) {
                   path.replace_filename(fmt::format("{}-{}.png", stem, copy));
                 }
                 OutputFile file(path.string());
                 file.write(encode_png(size, pixels));
                 file.commit();
                 return [this, path] { notices_.info("Saved " + path.string()); };
               });
}

}  // namespace wl
