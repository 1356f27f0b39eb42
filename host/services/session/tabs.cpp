#include "host/services/session/tabs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/session/frame_painter.hpp"

namespace wl {

/// The packed documents, and the division of memory between them and the board in front.
class Tabs::Shelf {
 public:
  /// Puts the document `to`, or a new one, in place of `front`. That goes on the shelf as `from`, or with none is
  /// dropped. Returns its state on the shelf. Whatever throws leaves all as it was.
  DocumentState exchange(Document& front, std::optional<Id> from, Id to, const Maker& make,
                         const std::stop_token& stop) {
    if (!whole_) {
      whole_ = front.options();
      limit_ = memory_budget(whole_->max_memory) + (whole_->max_memory == 0 ? front.board()->usage().memory : 0);
    }
    std::uint64_t taken = memory_of_all_but(to);
    std::optional<Snapshot> cells;
    if (from) {
      taken += front.memory_besides_board();
      cells = Snapshot::of_board(*front.board(), std::min(room_beside(taken), default_memory_budget()), stop);
      throw_if_stopped(stop);
      if (!cells) refuse("this board cannot be put aside", taken);
      taken += cells->bytes();
    }
    std::optional<Document> next;
    try {
      if (make) {
        next = make(front, options_beside(taken));
        throw_if_stopped(stop);
      } else {
        documents_.at(to).unpack(options_beside(taken), stop);
        next = std::move(documents_.extract(to).mapped());
      }
    } catch (const LimitError& error) {
      if (taken < limit_ / kShareWorthMoving) throw;
      refuse(error.what(), taken);
    }
    std::swap(front, *next);
    if (!from) return {};
    Document& packed = documents_.emplace(*from, std::move(*next)).first->second;
    packed.pack(std::move(*cells));
    return packed.state();
  }

  /// Gives the memory of the document that is dropped to the board in front.
  void drop(Id id, Document& front) {
    documents_.erase(id);
    const BackendOptions options = options_beside(memory_of_all_but(id));
    if (options.max_memory > front.options().max_memory + limit_ / kShareWorthMoving) front.move_board(options);
  }

 private:
  /// A limit is fixed for the life of a board, and a gain of less than one part in this many is not worth a new one.
  static constexpr std::uint64_t kShareWorthMoving = 32;

  [[nodiscard]] std::uint64_t memory_of_all_but(Id id) const {
    std::uint64_t bytes = 0;
    for (const auto& [other, document] : documents_) bytes += other == id ? 0 : document.memory_besides_board();
    return bytes;
  }

  /// Never 0, which would ask for the default.
  [[nodiscard]] std::uint64_t room_beside(std::uint64_t taken) const { return limit_ - std::min(taken, limit_ - 1); }

  [[nodiscard]] BackendOptions options_beside(std::uint64_t taken) const {
    BackendOptions options = *whole_;
    // That limit is on the GPU's memory, of which packed documents take none.
    if (options.kind != BackendKind::Cuda) options.max_memory = room_beside(taken);
    return options;
  }

  [[noreturn]] void refuse(std::string_view problem, std::uint64_t taken) const {
    throw LimitError(fmt::format("tabs take {} of the {} allowed, so close one first: {}",
                                 format_bytes(static_cast<double>(taken)), format_bytes(static_cast<double>(limit_)),
                                 problem));
  }

  std::map<Id, Document> documents_;
  std::optional<BackendOptions> whole_;  // Those of the first document.
  std::uint64_t limit_ = 0;
};

Tabs::Tabs(JobRunner& runner, std::function<TabView(TabView)> exchange_view)
    : runner_(runner), exchange_view_(std::move(exchange_view)), shelf_(std::make_shared<Shelf>()), tabs_{{.id = 1}} {}

const Tabs::Tab* Tabs::find(Id id) const {
  const auto found = std::ranges::find(tabs_, id, &Tab::id);
  return found != tabs_.end() ? &*found : nullptr;
}

Tabs::Id Tabs::neighbour(int by) const {
  return tabs_[static_cast<std::size_t>(floor_mod(find(front_) - tabs_.data() + by, std::ssize(tabs_)))].id;
}

std::optional<Tabs::Id> Tabs::add_unopened(DocumentState state, Maker make, OnFailure on_failure) {
  if (tabs_.size() >= kMostTabs) return std::nullopt;
  tabs_.push_back({++last_id_, std::move(state), {}, std::move(make), std::move(on_failure)});
  return last_id_;
}

void Tabs::add(Maker make, Then then) {
  if (changing()) return;
  if (tabs_.size() < kMostTabs) return bring(++last_id_, std::move(make), false, std::move(then));
  runner_.edit("",
               [](Document&) { throw LimitError(fmt::format("there can be {} tabs; close one first", kMostTabs)); });
}

void Tabs::show(Id id, Then then) {
  if (changing() || find(id) == nullptr) return;
  if (id != front_) return bring(id, {}, false, std::move(then));
  if (then) then();
}

void Tabs::close(Id id) {
  if (changing() || tabs_.size() == 1 || find(id) == nullptr) return;
  if (id == front_) return bring(neighbour(id == tabs_.back().id ? -1 : 1), {}, true, {});
  std::erase_if(tabs_, [id](const Tab& tab) { return tab.id == id; });
  runner_.edit("Closing the tab", [shelf = shelf_, id](Document& document) { shelf->drop(id, document); });
}

void Tabs::bring(Id id, Maker make, bool close_front, Then then) {
  OnFailure on_failure;
  if (const Tab* const tab = find(id)) {
    make = tab->make;
    on_failure = tab->on_failure;
  }
  const char* const label = make ? "Opening" : "Changing tabs";
  const auto work = [this, shelf = shelf_, from = front_, id, make = std::move(make), on_failure, close_front,
                     then = std::move(then)](Document& document, const std::stop_token& stop) -> JobRunner::Reply {
    DocumentState packed;
    try {
      packed = shelf->exchange(document, close_front ? std::nullopt : std::optional(from), id, make, stop);
    } catch (const Error& error) {
      if (!on_failure) throw;
      return [this, id, on_failure, problem = std::string(error.what())] {
        std::erase_if(tabs_, [id](const Tab& tab) { return tab.id == id; });
        on_failure(problem);
      };
    }
    Tab added{.id = id};
    if (make) added.view.fitted = subject_of(document.board()->census(), document.board()->grid());
    return [this, from, close_front, then, packed = std::move(packed), added = std::move(added)] {
      if (find(added.id) == nullptr) tabs_.push_back(added);
      front_ = added.id;
      Tab& next = *std::ranges::find(tabs_, front_, &Tab::id);
      if (next.make) next = added;
      next.state = {};
      const auto last = std::ranges::find(tabs_, from, &Tab::id);
      *last = {from, packed, exchange_view_(std::move(next.view))};
      if (close_front) tabs_.erase(last);
      if (then) then();
    };
  };
  runner_.cancel(JobRunner::Kind::Cancellable);
  runner_.post(JobRunner::Kind::Required, label, work);
  change_job_ = runner_.posted();
}

}  // namespace wl
