#include "host/apps/batch/order.h"

#include <thread>

#include "host/base/text_file.h"

namespace sateen::batch {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, name, settings, timeout, memory, retry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, job, hash, quality, earlier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, attempts, inputs, device, threads, runner, lanes)

namespace {

namespace fs = std::filesystem;

fs::path attempt_file(int place, const fs::path& scratch) { return scratch / (".order-" + std::to_string(place)); }
fs::path closing_file(const fs::path& scratch) { return scratch / ".closed"; }
fs::path return_file(int place, const fs::path& scratch) { return scratch / (".back-" + std::to_string(place)); }

// CBOR, as a path need not be UTF-8.
void write_cbor(const fs::path& file, const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  write_text(file, bytes);
}

}  // namespace

fs::path order_file(const fs::path& scratch) { return scratch / ".order"; }

void write_order(const Order& order, const fs::path& scratch) { write_cbor(order_file(scratch), order); }

Order read_order(const fs::path& scratch) { return json::from_cbor(read_bytes(order_file(scratch))); }

void add_to_order(const Attempt& attempt, int place, const fs::path& scratch) {
  write_cbor(attempt_file(place, scratch), attempt);
}

void close_order(const fs::path& scratch) { write_text(closing_file(scratch), {}); }

std::optional<Attempt> await_attempt(int place, const fs::path& scratch, const std::atomic<bool>& gives_up) {
  constexpr std::chrono::milliseconds kInterval{20};
  const fs::path file = attempt_file(place, scratch);
  while (!gives_up && !fs::exists(closing_file(scratch)) && !fs::exists(file)) std::this_thread::sleep_for(kInterval);
  if (gives_up || !fs::exists(file)) return std::nullopt;
  Attempt attempt = json::from_cbor(read_bytes(file));
  fs::remove(file);
  return attempt;
}

void hand_back(int place, const fs::path& scratch) { write_text(return_file(place, scratch), {}); }

bool take_back(int place, const fs::path& scratch) { return fs::remove(return_file(place, scratch)); }

}  // namespace sateen::batch
