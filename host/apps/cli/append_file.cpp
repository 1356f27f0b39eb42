#include "host/apps/cli/append_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <tuple>
#include <utility>

#include "host/apps/cli/checkpoint_lock.hpp"
#include "host/base/error.hpp"
#include "host/base/output_file.hpp"

namespace wl {

AppendFile::AppendFile(std::string path) : path_(std::move(path)) {
  const std::optional<int> shared = named_descriptor(path_);  // What others have written to it stays.
  descriptor_ = shared ? ::fcntl(*shared, F_DUPFD_CLOEXEC, 0)
                       : ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
  if (descriptor_ < 0) fail();
  struct stat status{};
  resumable_ = !shared && ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  if (resumable_ && !lock_unless_held(descriptor_)) {
    ::close(descriptor_);
    refuse_file_in_use(path_);
  }
}

AppendFile::~AppendFile() {
  // Text is still pending only if the job has failed, and that has been reported already.
  if (sent_ < pending_.size()) std::ignore = ::write(descriptor_, &pending_[sent_], pending_.size() - sent_);
  ::close(descriptor_);
}

void AppendFile::flush() {
  while (sent_ < pending_.size()) {
    const ssize_t sent = ::write(descriptor_, &pending_[sent_], pending_.size() - sent_);
    if (sent >= 0) {
      sent_ += sent;
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
  pending_.clear();
  sent_ = 0;
}

void AppendFile::cut_to(std::size_t bytes) {
  if (resumable_ && ::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail();
}

void AppendFile::synchronise() {
  // Some file systems cannot, and say so with EINVAL.
  if (resumable_ && ::fdatasync(descriptor_) != 0 && errno != EINVAL) fail();
}

void AppendFile::fail() const {
  throw RunError(fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : path_, std::strerror(errno)));
}

}  // namespace wl
