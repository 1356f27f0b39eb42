#include "host/io/formats/zip_archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/formats/gzip.hpp"

namespace wl::formats {
namespace {

using namespace input;

[[noreturn]] void throw_zip_error(zip_error_t* error) {
  const int code = zip_error_code_zip(error);
  if (code == ZIP_ER_NOPASSWD) throw InputError("it needs a password; unpack the zip archive first");
  if (code == ZIP_ER_COMPNOTSUPP || code == ZIP_ER_ENCRNOTSUPP) {
    throw InputError("it is packed in a way that warplife does not read; unpack the zip archive first");
  }
  throw InputError(
      fmt::format("the zip archive is damaged or cut short ({}); fetch or copy it again", zip_error_strerror(error)));
}

zip_t* open_zip_in_memory(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> message(&error, zip_error_fini);
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  if (source == nullptr) throw_zip_error(&error);
  if (zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, &error)) return archive;  // It owns the source.
  zip_source_free(source);
  throw_zip_error(&error);
}

class ZipEntryBytes final : public ByteSource {
 public:
  ZipEntryBytes(zip_t* archive, std::size_t index) : file_(zip_fopen_index(archive, index, 0)) {
    if (file_ == nullptr) throw_zip_error(zip_get_error(archive));
  }
  ~ZipEntryBytes() override { zip_fclose(file_); }

 private:
  std::size_t produce(char* to, std::size_t room) override {
    const zip_int64_t size = zip_fread(file_, to, room);
    if (size < 0) throw_zip_error(zip_file_get_error(file_));
    return size;
  }

  zip_file_t* file_;
};

class LimitedBytes final : public ByteSource {
 public:
  LimitedBytes(Bytes bytes, UnpackLimit& limit, std::uint64_t packed_size)
      : bytes_(std::move(bytes)), limit_(limit), packed_size_(packed_size) {
    limit_.start_file();
  }

 private:
  std::size_t produce(char* to, std::size_t room) override {
    const std::size_t size = bytes_->read(to, room);
    limit_.count({to, size}, packed_size_);
    return size;
  }

  Bytes bytes_;
  UnpackLimit& limit_;
  std::uint64_t packed_size_;
};

}  // namespace

bool is_zip_archive(std::string_view first_bytes) {
  return first_bytes.starts_with("PK\3\4") || first_bytes.starts_with("PK\5\6");  // The second has no files.
}

ZipArchive::ZipArchive(std::string bytes)
    : bytes_(std::move(bytes)), archive_(open_zip_in_memory(bytes_), zip_discard) {
  const auto count = static_cast<std::size_t>(zip_get_num_entries(archive_.get(), 0));
  for (std::size_t index = 0; index < count; ++index) {
    const char* const name = zip_get_name(archive_.get(), index, 0);
    if (name == nullptr) throw_zip_error(zip_get_error(archive_.get()));
    std::string path = name;
    std::ranges::replace(path, '\\', '/');
    if (!path.ends_with('/')) entries_.push_back({std::move(path), index});
  }
}

Bytes ZipArchive::open(const Entry& entry) {
  Bytes stored = std::make_unique<ZipEntryBytes>(archive_.get(), entry.index);
  stored = std::make_unique<LimitedBytes>(std::move(stored), stored_limit_, bytes_.size());
  return std::make_unique<LimitedBytes>(without_gzip(std::move(stored)), content_limit_, bytes_.size());
}

}  // namespace wl::formats
