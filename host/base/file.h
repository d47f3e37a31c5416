// Writing files so that every failure is noticed and named.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <system_error>

namespace sateen {

// Throws an Error that gives the cause and, for the usual ones, the fix.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::error_code cause);

// Lets a command refuse a bad path before its work, and not after.
void require_writable(const std::filesystem::path& file);

class OutputFile {
 public:
  // Creates or empties the file.
  explicit OutputFile(std::filesystem::path path);
  // Opens a file that is there, to write over its start.
  static OutputFile reopen(std::filesystem::path path) { return {std::move(path), "r+b"}; }

  void write(std::string_view bytes);
  void seek(std::size_t offset);
  // Drops what lies from `size` on, and goes on from there.
  void cut(std::size_t size);
  // Returns once the bytes so far are on the disk.
  void sync();
  // It syncs. Some file systems report a full disk only here.
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  OutputFile(std::filesystem::path path, const char* mode);
  void require(bool succeeded) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Closer> file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Like write_file, but a file already there stays as it is until the new one is whole.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
// The same, for bytes that come a few at a time.
void replace_file(const std::filesystem::path& path, const std::function<void(OutputFile&)>& fill);

// Removes what replace_file is now writing. A signal handler may call it.
void remove_partial_file();

}  // namespace sateen
