#include "host/base/text_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "host/base/file.h"
#include "host/base/input_limits.h"
#include "sateen/error.h"

namespace sateen {
namespace {

thread_local std::vector<std::filesystem::path>* logged_files = nullptr;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE"); }

std::string from_utf16(std::string bytes, std::string_view name) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0)
    throw Error(fmt::format("{}: byte {} is not UTF-16; save it as UTF-8 text", name, bytes.size() - unread));
  text.resize(text.size() - room);
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

std::string last_system_error() { return std::generic_category().message(errno); }

void check_size(const std::filesystem::path& file, std::uintmax_t size, std::size_t limit) {
  if (size <= limit) return;
  throw Error(fmt::format("{}: the file is over the limit of {} MiB; use a smaller one", file.string(), limit >> 20U));
}

std::string read_up_to(const std::filesystem::path& file, std::size_t limit) {
  std::string bytes;
  std::error_code unknown;  // a pipe has no size, and is measured as it is read
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown) {
    check_size(file, size, limit);
    bytes.reserve(size);
  }
  if (logged_files != nullptr) logged_files->push_back(file);
  std::ifstream in(file, std::ios::binary);
  std::array<char, 65536> block{};
  while (in) {
    in.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
    check_size(file, bytes.size(), limit);
  }
  if (in.eof()) return bytes;
  throw Error(fmt::format("{}: cannot read the file ({}); check the path", file.string(), last_system_error()));
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::string text = has_utf16_mark(bytes) ? from_utf16(std::string(bytes), name) : std::string(bytes);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  unify_line_ends(text);
  if (const auto zero = std::ranges::find(text, '\0'); zero != text.end()) {
    throw Error(fmt::format("{}:{}: a zero byte, so this is not a text file; save it as UTF-8 text", name,
                            1 + std::count(text.begin(), zero, '\n')));
  }
  return text;
}

bool is_encoded_text(std::string_view bytes) { return bytes.starts_with(kByteOrderMark) || has_utf16_mark(bytes); }

ReadLog::ReadLog() : files_(std::make_unique<std::vector<std::filesystem::path>>()) { logged_files = files_.get(); }

ReadLog::~ReadLog() { logged_files = nullptr; }

std::string read_bytes(const std::filesystem::path& file) { return read_up_to(file, kMaxFileBytes); }

std::string read_text(const std::filesystem::path& file) {
  return decode_text(read_up_to(file, kMaxTextBytes), file.string());
}

void write_text(const std::filesystem::path& file, std::string_view text) {
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (error) throw_write_error(file, error);
  replace_file(file, text);
}

}  // namespace sateen
