#pragma once

#include <gtest/gtest.h>
#include <zip.h>

#include "tests/support/process.hpp"

namespace wl {

/// An archive of these names and contents.
inline std::string zipped_files(const std::vector<std::pair<std::string, std::string>>& files) {
  const Scratch folder;
  zip_t* const archive = zip_open((folder / "a.zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : files) {
    const zip_int64_t index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
  }
  EXPECT_EQ(zip_close(archive), 0);
  return folder.read("a.zip");
}

}  // namespace wl
