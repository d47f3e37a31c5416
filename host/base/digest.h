#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sateen {

// 64-bit FNV-1a. It tells damaged or changed data from the original, and is no defence against forgery.
class Digest {
 public:
  Digest() = default;
  // Goes on from the value of another.
  explicit Digest(std::uint64_t value) : value_(value) {}

  // The bytes of a contiguous range.
  template <class Range>
  Digest& add(const Range& range) {
    for (const std::byte byte : std::as_bytes(std::span(range))) {
      value_ = (value_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace sateen
