#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

namespace wl {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "warplife-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

void Scratch::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) found.push_back(entry.path().filename());
  std::sort(found.begin(), found.end());
  return found;
}

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << "exit status " << finished.status << "\nstandard output:\n"
                << finished.out << "\nstandard error:\n"
                << finished.err;
}

Process::Process(const Scratch& folder, const std::string& command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);

  std::array<std::string, 5> words{"bash", "-c", "set -o pipefail; PATH=$1:$PATH; " + command, "bash", WARPLIFE_BIN};
  std::array<char*, words.size() + 1> pointers{};
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  // The tests themselves may run under nohup, or with SIGPIPE ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) sigaddset(&signals, number);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&id_, "bash", &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "bash");
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Process::program() const {
  std::string name;
  std::ifstream("/proc/" + std::to_string(id_) + "/comm") >> name;
  return name;
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"), streams_.read("err")};
}

Finished shell(const Scratch& folder, const std::string& command) { return Process(folder, command).wait(); }

bool eventually(const std::function<bool()>& condition) {
  const char* patience = std::getenv("WARPLIFE_TEST_PATIENCE");
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(patience != nullptr ? std::stoi(patience) : 300);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace wl
