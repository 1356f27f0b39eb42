#include "host/apps/web/job_server.hpp"

#include "host/apps/cli/board_options.hpp"
#include "host/apps/web/shared_board.hpp"

namespace wl {
namespace {

std::string served_job_name(const BoardRequest& request) {
  return request.soup_id.empty() ? request.name() : "Soup " + request.soup_id;
}

}  // namespace

Command JobServer::adopt(Command command) {
  command.options.push_back({"--serve", "", "Print an address at which web browsers can watch, but change nothing",
                             [this](const std::string&) { serves_ = true; }});
  add_server_options(command.options, settings_);
  command.run = [this, run = std::move(command.run)](const Console& console) {
    refuse_if(!serves_ && (settings_.port || !settings_.host.empty()), "--port and --host need --serve");
    return run(console);
  };
  return command;
}

template <class Kind>
Kind* JobServer::start(std::unique_ptr<Kind> live, const Console& console) {
  Kind* const kept = live.get();
  server_.emplace(settings_, false).start(std::move(live), console);
  return kept;
}

void JobServer::stop() {
  serves_ = false;
  shared_board_ = nullptr;
  job_ = nullptr;
  search_ = nullptr;
  server_.reset();
}

void JobServer::begin_run(const BoardRequest& request, const std::optional<BigInt>& target, const Console& console) {
  if (serves_) team_.lead([&] { job_ = start(make_live_job(served_job_name(request), target), console); });
}

void JobServer::set_board(const Backend* board) {
  if (!serves_) return;
  const bool shared = board != nullptr && board->local_part().rect != Rect::everything();
  shared_board_ = shared ? board : nullptr;
  if (job_ != nullptr) job_->watch(shared ? nullptr : board);
}

// The ranks return at the end of a pass, so their passes keep their length. With no watcher, the cost is two votes
// twice a second, where each pass has two.
std::optional<AdvanceControl::Clock::time_point> JobServer::deadline() const {
  using namespace std::chrono_literals;
  if (shared_board_ == nullptr || job_ == nullptr) return std::nullopt;
  const AdvanceControl::Clock::time_point now = AdvanceControl::Clock::now();
  return now + (now - last_shown_ < 1s ? 5ms : 500ms);
}

bool JobServer::wants_board() const { return shared_board_ != nullptr && job_ != nullptr && job_->wants_board(); }

void JobServer::show_board() {
  lend_shared_board(team_, *shared_board_, [this](JobBoard& board) {
    job_->show(board);
    if (job_->has_clients()) last_shown_ = AdvanceControl::Clock::now();
  });
}

void JobServer::end_run(const Backend& result) {
  set_board(&result);
  if (shared_board_ != nullptr) {
    lend_shared_board(team_, *shared_board_, [this](JobBoard& board) { job_->finish(&board); });
  } else if (job_ != nullptr) {
    job_->finish(nullptr);
  }
  stop();
}

void JobServer::begin_search(std::optional<std::uint64_t> soups, const Console& console) {
  if (serves_) search_ = start(make_live_search(soups), console);
}

void JobServer::show_search(const SearchState& state) {
  if (search_ != nullptr) search_->show(state);
}

void JobServer::end_search(const SearchState& state) {
  if (search_ != nullptr) search_->finish(state);
  stop();
}

}  // namespace wl
