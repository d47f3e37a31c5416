#include "host/results/page/packet.h"

#include <bit>

namespace sateen::viewer {
namespace {

constexpr std::size_t kWord = 4;  // bytes
static_assert(std::endian::native == std::endian::little && sizeof(int) == kWord, "as the page reads them");

}  // namespace

Packet::Packet(Json header) : header_(std::move(header)) { header_["arrays"] = Json::array(); }

void Packet::add(const std::string& name, std::span<const float> values) {
  append(name, "float", std::as_bytes(values));
}

void Packet::add(const std::string& name, std::span<const int> values) { append(name, "int", std::as_bytes(values)); }

void Packet::add(const std::string& name, std::span<const std::array<int, 2>> pairs) {
  append(name, "int", std::as_bytes(pairs));
}

void Packet::add(const std::string& name, std::span<const std::array<int, 3>> triples) {
  append(name, "int", std::as_bytes(triples));
}

void Packet::append(const std::string& name, const char* type, std::span<const std::byte> values) {
  header_["arrays"].push_back(Json::array({name, type, values.size() / kWord}));
  arrays_.append(reinterpret_cast<const char*>(values.data()), values.size());
}

std::string Packet::bytes() const {
  // A name in a mesh file need not be UTF-8.
  std::string header = header_.dump(-1, ' ', false, Json::error_handler_t::replace);
  header.resize((header.size() + kWord - 1) / kWord * kWord, ' ');
  const auto length = std::bit_cast<std::array<char, kWord>>(static_cast<std::uint32_t>(header.size()));
  return std::string(length.begin(), length.end()) + header + arrays_;
}

}  // namespace sateen::viewer
