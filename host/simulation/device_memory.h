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
  // Each adds arrays that few worlds need, unless they are there.
  void reserve_for_fabrics(const TriangleArrays& arrays);
  void reserve_grips();
  void reserve_pushes();
  void reserve_impulses(int parts);
  // Keeps the present candidates.
  void reserve_candidates(int count);

 private:
  struct StateArray {
    void* live;
    void* saved;
    std::size_t bytes;
  };
  struct Span {
    void* memory;
    std::size_t bytes;
  };

  template <class T>
  T* scratch(std::size_t count);
  template <class T>
  T* upload(const std::vector<T>& values);
  template <class T>
  T* state(std::size_t count);
  // Scratch that must be zero when a frame starts afresh.
  template <class T>
  T* cache(std::size_t count);
  template <class T>
  void resize(T*& array, std::size_t from, std::size_t to);
  template <class T>
  void resize_state(T*& array, std::size_t from, std::size_t to);
  Groups upload(const Lists& lists);
  RowView lasting_rows(const std::vector<Int4>& vertices, const std::vector<Float4>& weights);

  void add_vertices(const VertexArrays& arrays);
  void add_touching(const Model& model);
  void add_triangles(const TriangleArrays& arrays, const FanArrays& fans);
  void add_patches(const Model& model);
  void add_bindings(const BindingArrays& arrays);
  void add_solids(const SolidArrays& arrays);
  void add_spheres(const Model& model);
  void add_particles(const Model& model);
  void add_colliders(const Model& model);
  void add_layers(const LayerArrays& arrays);
  void add_bodies(const BodyArrays& arrays);
  void add_rigids(const RigidArrays& arrays, bool observed);
  void add_forces(int file_vertices);
  void resize_layer_list(List list, int capacity);
  void resize_rows(RowView& rows, int capacity);
  void resize_list(List list, int capacity);
  void prepare();

  Executor& executor_;
  View view_{};
  std::vector<StateArray> state_;
  std::vector<Span> caches_;
  int candidate_capacity_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace sateen
