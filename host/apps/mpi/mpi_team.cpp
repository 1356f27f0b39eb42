#include "host/apps/mpi/mpi_team.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <sstream>
#include <utility>

#include "host/apps/cli/board_options.hpp"
#include "host/base/error.hpp"
#include "host/engines/boundary/boundary_board.hpp"
#include "host/engines/cluster/cluster_board.hpp"
#include "host/engines/cluster/lending.hpp"
#include "host/engines/cluster/placement.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/cluster/shared_checkpoint.hpp"

namespace wl {
namespace {

/// The rectangle, spelt as a value of `--region`.
std::string region_text(const Rect& rect) {
  return fmt::format("{},{},{}x{}", rect.left, rect.top, rect.width(), rect.height());
}

void replace_standard_input(const std::string& bytes) {
  const int descriptor = ::memfd_create("standard input", 0);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(::fdopen(descriptor, "w+"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0 ||
      ::lseek(descriptor, 0, SEEK_SET) != 0 || ::dup2(descriptor, STDIN_FILENO) < 0) {
    throw RunError("cannot keep a copy of standard input; give the pattern as a file");
  }
}

}  // namespace

Command MpiTeam::adopt(Command command) {
  bool has_pictures = false;
  for (Option& option : command.options) {
    has_pictures = has_pictures || option.names == "--region";
    overhear(option);
  }
  if (has_pictures) {
    command.options.push_back({"--board", "RANK|all", "Cells in a picture: one rank's board, or the whole grid",
                               [this](const std::string& text) {
                                 heard_.pictured = text == "all" ? -1 : parse_count_between(text, 0, size() - 1);
                               }});
  }
  command.run = [this, run = std::move(command.run)](const Console& console) {
    int status = 0;
    ranks_.together([&] {
      if (heard_.reads_standard_input) share_standard_input();
      status = run(console);
    });
    return status;
  };
  return command;
}

void MpiTeam::overhear(Option& option) {
  if (option.names == "--region") heard_.region = option.read;
  option.read = [this, names = option.names, read = std::move(option.read)](const std::string& text) {
    read(text);
    if (names == "PATTERN") heard_.reads_standard_input = text == "-" || text == "/dev/stdin";
    if (names == "--region") heard_.has_region = true;
    if (names.ends_with("--quiet")) heard_.quiet = true;
  };
}

// mpirun gives standard input to the leader alone.
void MpiTeam::share_standard_input() {
  std::ostringstream input;
  if (leads()) input << std::cin.rdbuf();
  replace_standard_input(ranks_.broadcast(input.str()));
}

BackendOptions MpiTeam::own_share(const BackendOptions& options) {
  BackendOptions share = options;
  if (share.threads == 0) share.threads = ranks_.node().cores;
  if (share.kind != BackendKind::Cpu && !share.device) {
    const std::vector<CudaDevice> devices = cuda_status().devices;
    if (!devices.empty()) share.device = device_for_rank(devices, ranks_.node());
  }
  return share;
}

void MpiTeam::announce(const BoardPlan& plan, const BackendOptions& options) {
  check_same_pattern(plan.pattern);
  const Partition partition(plan.pattern.grid, size());
  frame_pictures(plan.pattern.grid, partition);
  if (!heard_.quiet) list_boards(partition, place_rank(ranks_, options));
}

// One name can be two files, on machines that do not share a disk.
void MpiTeam::check_same_pattern(const Pattern& pattern) {
  const std::string own = fmt::format("{} cells at generation {} of {}", pattern.cells->census().population.get_str(),
                                      pattern.generation.get_str(), rule_string(pattern.rule, pattern.grid));
  if (const std::string leaders = ranks_.broadcast(own); leaders != own) {
    throw InputError(fmt::format("the pattern is {} here, and {} on rank 0; all must read one file", own, leaders));
  }
}

void MpiTeam::frame_pictures(const Grid& grid, const Partition& partition) const {
  if (!heard_.pictured) return;
  if (heard_.has_region) throw InputError("give --board or --region, not both");
  const Rect region = *heard_.pictured < 0 ? grid.bounds() : partition.board(*heard_.pictured);
  if (region.empty())
    throw InputError(fmt::format("--board {}: the grid has no cells for that rank", *heard_.pictured));
  heard_.region(region_text(region));
}

void MpiTeam::list_boards(const Partition& partition, const BackendOptions& placed) {
  const std::string worker = placed.kind == BackendKind::Cpu
                                 ? fmt::format("{} thread{}", placed.threads, placed.threads == 1 ? "" : "s")
                                 : fmt::format("GPU {}", placed.device.value_or(0));
  ranks_.gather(fmt::format("{}, {}", ranks_.node().host, worker), [&](int rank, const std::string& place) {
    const Rect board = partition.board(rank);
    const std::string cells = board.empty() ? "no cells"
                                            : fmt::format("{} x {} at ({}, {})", with_separators(board.width()),
                                                          with_separators(board.height()), board.left, board.top);
    Console{}.aside(fmt::format("rank {}: {} on {}\n", rank, cells, place));
  });
}

std::unique_ptr<Backend> MpiTeam::open(const BoardPlan& plan, const BackendOptions& options) {
  const auto first_part = std::make_shared<const RankBoard*>();  // Shared, since a boundary keeps the opener.
  std::unique_ptr<Backend> board = open_with_boundary(
      plan.pattern, [this, first_part, placed = place_rank(ranks_, options)](const Pattern& pattern) {
        auto opened = std::make_unique<ClusterBoard>(ranks_, pattern, placed);
        if (*first_part == nullptr) *first_part = &opened->part();
        return opened;
      });
  parts_[board.get()] = *first_part;
  if (!plan.soup.empty()) board->fill_soup(plan.soup, plan.recipe);
  return board;
}

std::unique_ptr<Backend> MpiTeam::open_copy(const Pattern& pattern, const BackendOptions& options,
                                            const std::stop_token& /*stop*/) {
  return open({.pattern = pattern}, options);
}

void MpiTeam::save_checkpoint(const Backend& board, const std::string& path, const SaveRequest& request) {
  save_shared_checkpoint(ranks_, board, request.notes, path,
                         request.threads != 0 ? request.threads : ranks_.node().cores, request.job);
}

double MpiTeam::own_updates(const Backend& board) const { return parts_.at(&board)->usage().updates; }

void MpiTeam::lend(const Backend& board, const std::function<void(const Backend&)>& use) {
  lend_board(ranks_, board, use);
}

}  // namespace wl
