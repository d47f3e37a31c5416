#include "host/engine/device_memory.h"

#include <algorithm>

#include "host/model/layout.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Four keys per item must fit an int.
constexpr int kMostItems = 350'000'000;

// On a GPU each growth costs a new graph, which is dearer than this many idle threads.
constexpr int kMostSpareOnGpu = 1 << 19;

std::size_t wanted_length(const ArrayInfo& array, const View& view, std::size_t in_model) {
  if (array.role == Role::kModel) return in_model;
  return array.domain == Domain::kNone ? array.size : length_of(array, view);
}

}  // namespace

DeviceMemory::DeviceMemory(Device device, const Model& model, const EngineOptions& options)
    : device_(std::move(device)), executor_(*device_.executor) {
  view_.tuning = options.tuning;
  if (options.fixed_work) view_.tuning.rounds = 1;
  view_.forces.observed = options.observed;
  for_each_value([](auto& own, const auto& value) { own = value; }, view_, model);
  const ListSizes before = device_.sizes ? *device_.sizes : ListSizes{};
  const double scale = std::min(1.0 * view_.vertices.count / std::max(before.vertices, 1), 2.0);
  const auto start = [&](List list, bool is_used, int usual) {
    const auto likely = static_cast<int>(std::min<double>(scale * before.capacities[list], kMostItems));
    const int first = std::max(device_.is_gpu ? with_headroom(list, usual) : usual, likely);
    if (is_used) set_capacity(list, padded(options.pair_capacity > 0 ? options.pair_capacity : first));
  };
  const int quarter = view_.vertices.count / 4;
  const int clusters = view_.self.cluster_count;
  start(kParticleList, view_.particles.bucket_count > 0, quarter);
  start(kCandidateList, view_.colliders.count > 0, device_.is_gpu ? view_.vertices.count : 0);
  start(kPairList, view_.colliders.count > 0, quarter);
  start(kContactList, view_.colliders.count > 0, quarter);
  start(kClusterPairList, clusters > 0, 7 * clusters);
  start(kSelfPairList, clusters > 0, quarter);
  start(kSelfContactList, clusters > 0, device_.is_gpu ? clusters : 1);
  fit(model);
}

int& DeviceMemory::capacity_of(List list) {
  switch (list) {
    case kCandidateList:
      return view_.contact.candidate_capacity;
    case kPairList:
      return view_.contact.pair_capacity;
    case kContactList:
      return view_.rows[kContactRows].capacity;
    case kParticleList:
      return view_.rows[kParticleRows].capacity;
    case kClusterPairList:
      return view_.self.cluster_pairs.capacity;
    case kSelfPairList:
      return view_.self.pairs.capacity;
    default:
      return view_.rows[kSelfContactRows].capacity;
  }
}

void DeviceMemory::set_capacity(List list, int capacity) {
  capacity_of(list) = capacity;
  view_.self.next_cluster_pairs.capacity = view_.self.cluster_pairs.capacity;
}

int DeviceMemory::with_headroom(List list, int needed) const {
  if (needed < 0 || needed > kMostItems) {
    throw Error("more than 350 million pairs are near each other; use more substeps, coarser meshes or fewer worlds");
  }
  // An idle cluster pair takes a whole warp.
  const int on_gpu = std::min(list == kClusterPairList ? needed : 3 * needed, kMostSpareOnGpu);
  return padded(needed + std::max(needed / 2, device_.is_gpu ? on_gpu : 0));
}

void DeviceMemory::enlarge(Held<std::byte>& memory, std::size_t from, std::size_t to) {
  Held<std::byte> larger = allocated<std::byte>(executor_, to);
  if (memory) executor_.copy(larger.get(), memory.get(), from);
  bytes_ += to - from;
  memory = std::move(larger);
}

void DeviceMemory::fit(const Arrays<OnHost>& first, const void* demanded) {
  std::size_t next = 0;
  const auto fit_one = [&](const ArrayInfo& array, const void* pointer, std::size_t item_size,
                           std::span<const std::byte> contents) -> void* {
    if (next == allocations_.size()) {
      allocations_.push_back({array, item_size, pointer});
      if (array.role == Role::kState || array.role == Role::kInput) saved_.push_back(next);
      if (array.role == Role::kCache) caches_.push_back(next);
    }
    Allocation& own = allocations_[next++];
    const std::size_t bytes = item_size * wanted_length(array, view_, contents.size() / item_size);
    if ((!array.is_needed && pointer != demanded) || bytes <= own.bytes) return own.live.get();
    enlarge(own.live, own.bytes, bytes);
    if (array.role == Role::kState || array.role == Role::kRollback) enlarge(own.saved, own.bytes, bytes);
    if (own.bytes == 0 && !contents.empty())
      executor_.upload(own.live.get(), contents.data(), std::min(bytes, contents.size()));
    own.bytes = bytes;
    return own.live.get();
  };
  for_each_array(
      [&]<class T>(const ArrayInfo& array, T*& pointer, const auto& contents) {
        pointer = static_cast<T*>(
            fit_one(array, static_cast<const void*>(&pointer), sizeof(T), std::as_bytes(std::span(contents))));
      },
      view_, first);

  int most = std::max({view_.vertices.count, view_.contact.face_count, view_.particles.bucket_count}) + 1;
  for (const List list : {kPairList, kContactList, kParticleList, kSelfPairList, kSelfContactList})
    most = std::max(most, 4 * capacity_of(list));
  executor_.prepare(most);
  if (!device_.sizes) return;
  device_.sizes->vertices = view_.vertices.count;
  for (int list = 0; list < kListCount; ++list) device_.sizes->capacities[list] = capacity_of(static_cast<List>(list));
}

void DeviceMemory::reserve_for(const Model& model) {
  bool is_new = false;
  for_each_value(
      [&]<class T>(T& own, const T& value) {
        if constexpr (std::is_same_v<T, bool>) {
          is_new |= value && !own;
          own |= value;
        }
      },
      view_, model);
  if (is_new) fit();
}

void DeviceMemory::reserve_impulses(int parts) {
  if (view_.rigid.count > 0 && std::exchange(view_.rigid.impulse_parts, parts) != parts) fit();
}

void DeviceMemory::reserve(List list, int count) {
  if (count <= capacity_of(list)) return;
  set_capacity(list, with_headroom(list, count));
  fit();
}

void DeviceMemory::demand(std::span<const std::span<std::byte>> parts) {
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Allocation& own = allocations_[saved_[k]];
    if (own.array.role == Role::kInput && !own.live && !parts[k].empty()) fit({}, own.pointer);
  }
}

void DeviceMemory::grow(const Status& status) {
  for (int index = 0; index < kListCount; ++index) {
    const auto list = static_cast<List>(index);
    if (status.needed[list] != 0) set_capacity(list, with_headroom(list, status.needed[list]));
  }
  fit();
  restore();
}

void DeviceMemory::save() {
  for (const Allocation& array : allocations_) {
    if (array.saved) executor_.copy(array.saved.get(), array.live.get(), array.bytes);
  }
}

void DeviceMemory::restore() {
  for (const Allocation& array : allocations_) {
    if (array.saved) executor_.copy(array.live.get(), array.saved.get(), array.bytes);
    if (array.array.role == Role::kCache) executor_.zero(array.live.get(), array.bytes);
  }
}

std::span<std::byte> DeviceMemory::Allocation::part_of(const Site& site) const {
  if (!live) return {};
  const Range range = range_of(array, site);
  return {live.get() + range.first * item_size, range.count * item_size};
}

std::vector<std::span<std::byte>> DeviceMemory::saved_parts(const Site& site) const {
  std::vector<std::span<std::byte>> parts;
  parts.reserve(saved_.size());
  for (const std::size_t index : saved_) parts.push_back(allocations_[index].part_of(site));
  return parts;
}

void DeviceMemory::list_caches(const Site& site, std::vector<Copy>& zeroes) const {
  for (const std::size_t index : caches_) {
    const std::span<std::byte> part = allocations_[index].part_of(site);
    zeroes.push_back({part.data(), nullptr, part.size()});
  }
}

}  // namespace sateen
