#include "host/engine/device_memory.h"

#include <algorithm>

#include "host/engine/array_walk.h"
#include "host/model/layout.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Four keys per item must fit an int.
constexpr int kMostItems = 350'000'000;

int with_headroom(int needed) {
  if (needed < 0 || needed > kMostItems) {
    throw Error("more than 350 million pairs are near each other; use more substeps, coarser meshes or fewer worlds");
  }
  return padded(needed + needed / 2);
}

std::size_t wanted_length(const ArrayInfo& array, const View& view, std::size_t in_model) {
  if (array.role == Role::kModel) return in_model;
  return array.domain == Domain::kNone ? array.size : length_of(array, view);
}

}  // namespace

DeviceMemory::DeviceMemory(Executor& executor, const Model& model, const Tuning& tuning, int capacity, bool observed)
    : executor_(executor) {
  view_.tuning = tuning;
  view_.forces.observed = observed;
  for_each_value([](auto& own, const auto& value) { own = value; }, view_, model);
  const auto start = [&](List list, bool is_used, int usual) {
    if (is_used) set_capacity(list, padded(capacity > 0 ? capacity : usual));
  };
  const int quarter = view_.vertices.count / 4;
  const int clusters = view_.self.cluster_count;
  start(kParticleList, view_.particles.bucket_count > 0, quarter);
  start(kPairList, view_.colliders.count > 0, quarter);
  start(kContactList, view_.colliders.count > 0, quarter);
  start(kClusterPairList, clusters > 0, 7 * clusters);
  start(kSelfPairList, clusters > 0, quarter);
  start(kSelfContactList, clusters > 0, clusters);
  fit(model);
}

int& DeviceMemory::capacity_of(List list) {
  switch (list) {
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

void DeviceMemory::enlarge(void*& memory, std::size_t from, std::size_t to) {
  void* larger = executor_.allocate(to);
  if (memory != nullptr) {
    executor_.copy(larger, memory, from);
    executor_.release(memory);
  }
  bytes_ += to - from;
  memory = larger;
}

void DeviceMemory::fit(const Arrays<OnHost>& first, const void* demanded) {
  std::size_t next = 0;
  const auto fit_one = [&](const ArrayInfo& array, bool is_demanded, std::size_t item_size,
                           std::span<const std::byte> contents) {
    Allocation& own = next < allocations_.size() ? allocations_[next] : allocations_.emplace_back();
    ++next;
    const std::size_t bytes = item_size * wanted_length(array, view_, contents.size() / item_size);
    if (!(array.is_needed || is_demanded) || bytes <= own.bytes) return own.live;
    enlarge(own.live, own.bytes, bytes);
    if (array.role == Role::kState || array.role == Role::kRollback) enlarge(own.saved, own.bytes, bytes);
    if (own.bytes == 0 && !contents.empty())
      executor_.upload(own.live, contents.data(), std::min(bytes, contents.size()));
    own.bytes = bytes;
    own.is_cache = array.role == Role::kCache;
    return own.live;
  };
  for_each_array(
      [&]<class T>(const ArrayInfo& array, T*& pointer, const auto& contents) {
        pointer = static_cast<T*>(fit_one(array, static_cast<const void*>(&pointer) == demanded, sizeof(T),
                                          std::as_bytes(std::span(contents))));
      },
      view_, first);

  int most = std::max({view_.vertices.count, view_.contact.face_count, view_.particles.bucket_count}) + 1;
  for (const List list : {kPairList, kContactList, kParticleList, kSelfPairList, kSelfContactList})
    most = std::max(most, 4 * capacity_of(list));
  executor_.prepare(most);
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

void DeviceMemory::reserve_contacts(List list, int count) {
  if (count <= capacity_of(list)) return;
  set_capacity(list, with_headroom(count));
  fit();
}

void DeviceMemory::reserve_candidates(int count) {
  if (count >= 0 && count <= view_.contact.candidate_capacity) return;
  view_.contact.candidate_capacity = with_headroom(count);
  fit();
}

void DeviceMemory::grow(const Status& status) {
  for (int list = 0; list < kListCount; ++list) {
    if (status.needed[list] != 0) set_capacity(static_cast<List>(list), with_headroom(status.needed[list]));
  }
  fit();
  restore();
}

void DeviceMemory::save() {
  for (const Allocation& array : allocations_) {
    if (array.saved != nullptr) executor_.copy(array.saved, array.live, array.bytes);
  }
}

void DeviceMemory::restore() {
  for (const Allocation& array : allocations_) {
    if (array.saved != nullptr) executor_.copy(array.live, array.saved, array.bytes);
  }
  forget_caches();
}

void DeviceMemory::forget_caches() {
  for (const Allocation& array : allocations_) {
    if (array.is_cache) executor_.zero(array.live, array.bytes);
  }
}

}  // namespace sateen
