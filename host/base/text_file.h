// Text files as editors on any system save them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sateen {

// Turns UTF-16 into UTF-8, drops a byte order mark and ends every line with '\n'. `name` is for messages.
std::string decode_text(std::string_view bytes, std::string_view name);

// Whether the bytes start as UTF-16 does, or with a byte order mark.
bool is_encoded_text(std::string_view bytes);

// The contents of a file of any kind.
std::string read_bytes(const std::filesystem::path& file);

// The decoded contents of a file such as a scene, whose limit on size is lower.
std::string read_text(const std::filesystem::path& file);

// While it lives, it lists the files that its thread reads through those two.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return *files_; }

 private:
  std::unique_ptr<std::vector<std::filesystem::path>> files_;
};

// Creates the file's folder if need be. A failed write leaves an earlier file as it was.
void write_text(const std::filesystem::path& file, std::string_view text);

}  // namespace sateen
