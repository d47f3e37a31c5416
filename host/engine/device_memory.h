// The model and the state of a set of worlds, in an executor's memory.
#pragma once

#include <vector>

#include "host/engine/hardware.h"
#include "host/model/array_walk.h"

namespace sateen {

class DeviceMemory {
 public:
  // The options' `pair_capacity` is the first size of the lists that grow; 0 sizes them from the model.
  DeviceMemory(Device device, const Model& model, const EngineOptions& options);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  // The state is all that one frame hands to the next.
  void save();
  void restore();

  // A world's part of each array that is saved, in their order. It is empty where the array is not there.
  [[nodiscard]] std::vector<std::span<std::byte>> saved_parts(const Site& site) const;
  // What must be zeroed after a world's state was written to. No cache changes a bit.
  void list_caches(const Site& site, std::vector<Copy>& zeroes) const;

  // Makes room in the lists that were full. The state is then as saved.
  void grow(const Status& status);
  // Keeps the contents.
  void reserve(List list, int count);
  void reserve_impulses(int parts);
  // Adds the arrays that the model's fabrics need.
  void reserve_for(const Model& model);
  // Adds the inputs that these parts of a saved state have values for.
  void demand(std::span<const std::span<std::byte>> parts);
  // Adds an input, given as the view's pointer to it, unless it is there.
  template <class T>
  void demand(T* const& input) {
    if (input == nullptr) fit({}, static_cast<const void*>(&input));
  }

 private:
  struct Allocation {
    ArrayInfo array;
    std::size_t item_size = 0;
    const void* pointer = nullptr;  // the view's
    Held<std::byte> live{};
    Held<std::byte> saved{};  // for a rollback
    std::size_t bytes = 0;

    [[nodiscard]] std::span<std::byte> part_of(const Site& site) const;
  };

  int& capacity_of(List list);
  void set_capacity(List list, int capacity);
  [[nodiscard]] int with_headroom(List list, int needed) const;
  // Gives each array the size that its declaration asks for, and keeps its contents. None shrinks.
  void fit(const Arrays<OnHost>& first = {}, const void* demanded = nullptr);
  void enlarge(Held<std::byte>& memory, std::size_t from, std::size_t to);

  Device device_;
  Executor& executor_;
  View view_{};
  std::vector<Allocation> allocations_;      // in the order of the walk
  std::vector<std::size_t> saved_, caches_;  // among those
  std::size_t bytes_ = 0;
};

}  // namespace sateen
