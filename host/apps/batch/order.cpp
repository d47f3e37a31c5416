#include "host/apps/batch/order.h"

#include "host/base/text_file.h"

namespace sateen::batch {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, name, settings, timeout, memory, retry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, job, hash, quality, earlier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, attempts, inputs, device, threads, runner)

std::filesystem::path order_file(const std::filesystem::path& scratch) { return scratch / ".order"; }

// CBOR, as a path need not be UTF-8.
void write_order(const Order& order, const std::filesystem::path& scratch) {
  std::string bytes;
  json::to_cbor(order, bytes);
  write_text(order_file(scratch), bytes);
}

Order read_order(const std::filesystem::path& scratch) { return json::from_cbor(read_bytes(order_file(scratch))); }

}  // namespace sateen::batch
