// The model and the state of a set of worlds, in an executor's memory.
#pragma once

#include <vector>

#include "host/model/model.h"
#include "kernels/executor.h"

namespace sateen {

class DeviceMemory {
 public:
  // `capacity` is the first size of the lists that grow; 0 sizes them from the model.
  DeviceMemory(Executor& executor, const Model& model, const Tuning& tuning, int capacity, bool observed);

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  // The state is all that one frame hands to the next.
  void save();
  void restore();
  // After the state was written to. No cache changes a bit.
  void forget_caches();

  // Makes room in the lists that were full. The state is then as saved.
  void grow(const Status& status);
  // Keeps the contents of the contacts with colliders, or between layers.
  void reserve_contacts(List list, int count);
  // Keeps the present candidates.
  void reserve_candidates(int count);
  void reserve_impulses(int parts);
  // Adds the arrays that the model's fabrics need.
  void reserve_for(const Model& model);
  // Adds an input, given as the view's pointer to it, unless it is there.
  template <class T>
  void demand(T* const& input) {
    if (input == nullptr) fit({}, static_cast<const void*>(&input));
  }

 private:
  struct Allocation {
    void* live = nullptr;
    void* saved = nullptr;  // for a rollback
    std::size_t bytes = 0;
    bool is_cache = false;
  };

  int& capacity_of(List list);
  void set_capacity(List list, int capacity);
  // Gives each array the size that its declaration asks for, and keeps its contents. None shrinks.
  void fit(const Arrays<OnHost>& first = {}, const void* demanded = nullptr);
  void enlarge(void*& memory, std::size_t from, std::size_t to);

  Executor& executor_;
  View view_{};
  std::vector<Allocation> allocations_;  // in the order of the walk
  std::size_t bytes_ = 0;
};

}  // namespace sateen
