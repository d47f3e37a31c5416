#include "host/base/file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "host/base/write_error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

// The program writes one at a time.
std::atomic<const char*> partial_file{nullptr};

const char* fix_for(std::error_code cause) {
  switch (cause.value()) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "make room on the disk, or write somewhere else";
    case EACCES:
    case EPERM:
    case EROFS:
      return "choose a folder that you may write to";
    case ENOENT:
      return "its folder must exist";
    default:
      return "choose another path";
  }
}

}  // namespace

void throw_write_error(const fs::path& path, std::error_code cause) {
  throw WriteError(fmt::format("{}: cannot write: {}; {}", path.string(), cause.message(), fix_for(cause)));
}

void require_writable(const fs::path& file) {
  if (fs::is_directory(file)) throw_write_error(file, std::make_error_code(std::errc::is_a_directory));
  const fs::path place = fs::exists(file) ? file : fs::absolute(file).parent_path();
  if (access(place.c_str(), W_OK) != 0) throw_write_error(file, {errno, std::generic_category()});
}

OutputFile::OutputFile(fs::path path) : OutputFile(std::move(path), "wb") {}

OutputFile::OutputFile(fs::path path, const char* mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode)) {
  require(file_ != nullptr);
}

void OutputFile::write(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void OutputFile::seek(std::size_t offset) { require(fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) == 0); }

void OutputFile::cut(std::size_t size) {
  seek(size);
  require(ftruncate(fileno(file_.get()), static_cast<off_t>(size)) == 0);
}

void OutputFile::sync() {
  require(std::fflush(file_.get()) == 0);
  require(fsync(fileno(file_.get())) == 0 || errno == EINVAL);  // a pipe or a device has no disk
}

void OutputFile::close() {
  sync();
  require(std::fclose(file_.release()) == 0);
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) throw_write_error(path_, {errno, std::generic_category()});
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.close();
}

void replace_file(const fs::path& path, std::string_view bytes) {
  replace_file(path, [&](OutputFile& file) { file.write(bytes); });
}

void replace_file(const fs::path& path, const std::function<void(OutputFile&)>& fill) {
  const auto write_to = [&](const fs::path& place) {
    OutputFile file(place);
    fill(file);
    file.close();
  };
  std::error_code error;
  // Renaming would replace a link or a device itself, where the user means what lies behind it.
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    write_to(path);
    return;
  }
  const fs::path partial = fmt::format("{}.partial-{}", path.string(), getpid());
  partial_file = partial.c_str();
  try {
    write_to(partial);
    fs::rename(partial, path, error);
    if (error) throw_write_error(path, error);
  } catch (...) {
    partial_file = nullptr;
    fs::remove(partial, error);
    throw;
  }
  partial_file = nullptr;
}

void remove_partial_file() {
  if (const char* path = partial_file.load()) unlink(path);
}

}  // namespace sateen
