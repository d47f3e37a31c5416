#include "host/simulation/device_memory.h"

#include <algorithm>
#include <span>

#include "host/model/world_parts.h"
#include "host/simulation/transfer.h"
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

// From 6 triangle + place to an index into arrays that are laid out place by place.
std::vector<int> by_place(std::vector<int> codes, int triangle_count) {
  for (int& code : codes) code = code % 6 * triangle_count + code / 6;
  return codes;
}

template <class Parts>
std::vector<int> joined(const Parts& parts) {
  std::vector<int> all;
  for (const std::vector<int>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Lists rows_by_vertex(const std::vector<Int4>& vertices, const std::vector<Float4>& weights, int vertex_count) {
  std::vector<Edge> pairs;
  for (int item = 0; item < 4 * size_of(vertices); ++item) {
    if (part(weights[item / 4], item % 4) != 0) pairs.push_back({vertices[item / 4].at[item % 4], item});
  }
  return group_items(vertex_count, pairs);
}

Lists faces_by_vertex(const std::vector<Face>& faces, int vertex_count) {
  std::vector<Edge> pairs(faces.size());
  for (int face = 0; face < size_of(faces); ++face) pairs[face] = {faces[face].corners[0], face};
  return group_items(vertex_count, pairs);
}

bool may_touch(const Model& model) {
  return !model.faces.empty() || model.bucket_count > 0 || !model.spheres.records.empty() ||
         model.spheres.has_lone_vertices;
}

}  // namespace

template <class T>
T* DeviceMemory::scratch(std::size_t count) {
  bytes_ += count * sizeof(T);
  return count == 0 ? nullptr : static_cast<T*>(executor_.allocate(count * sizeof(T)));
}

template <class T>
T* DeviceMemory::upload(const std::vector<T>& values) {
  T* array = scratch<T>(values.size());
  executor_.upload(array, values.data(), values.size() * sizeof(T));
  return array;
}

Groups DeviceMemory::upload(const Lists& lists) { return {upload(lists.first), upload(lists.items)}; }

template <class T>
T* DeviceMemory::state(std::size_t count) {
  T* live = scratch<T>(count);
  if (count > 0) state_.push_back({live, scratch<T>(count), count * sizeof(T)});
  return live;
}

template <class T>
T* DeviceMemory::cache(std::size_t count) {
  T* array = scratch<T>(count);
  caches_.push_back({array, count * sizeof(T)});
  return array;
}

// Keeps the contents.
template <class T>
void DeviceMemory::resize(T*& array, std::size_t from, std::size_t to) {
  T* larger = scratch<T>(to);
  if (array != nullptr) {
    executor_.copy(larger, array, from * sizeof(T));
    executor_.release(array);
  }
  bytes_ -= from * sizeof(T);
  array = larger;
}

template <class T>
void DeviceMemory::resize_state(T*& array, std::size_t from, std::size_t to) {
  StateArray& entry = array == nullptr ? state_.emplace_back() : *std::ranges::find(state_, array, &StateArray::live);
  auto* saved = static_cast<T*>(entry.saved);
  resize(saved, from, to);
  resize(array, from, to);
  entry = {array, saved, to * sizeof(T)};
}

DeviceMemory::DeviceMemory(Executor& executor, const Model& model, const Tuning& tuning, int capacity, bool observed)
    : executor_(executor) {
  view_.tuning = tuning;
  view_.world_count = size_of(model.worlds);
  view_.worlds = upload(model.worlds);
  view_.clocks = scratch<Clock>(model.worlds.size());
  view_.tallies = scratch<Tally>(model.worlds.size());
  view_.status = cache<Status>(1);
  view_.colour_blocks = upload(joined(model.colour_blocks));
  add_vertices(model.vertices);
  if (may_touch(model)) add_touching(model);
  add_triangles(model.triangles, model.fans);
  view_.wind = {upload(model.wind.airs), scratch<GustPhases>(model.wind.airs.size()), upload(model.wind.coefficients),
                scratch<Float4>(model.wind.coefficients.size())};
  add_patches(model);
  add_bindings(model.bindings);
  add_solids(model.solids);
  add_spheres(model);
  view_.pushes.fields = upload(model.fields);
  add_particles(model);
  view_.contact.faces = upload(model.faces);
  add_colliders(model);
  add_layers(model.layers);
  add_bodies(model.bodies);
  add_rigids(model.rigid, observed);
  view_.inspection = {scratch<WorldInspection>(model.worlds.size()),
                      scratch<ColliderInspection>(model.colliders.records.size())};
  if (observed) add_forces(model.file_vertex_count);

  const int first_size = padded(capacity > 0 ? capacity : view_.vertices.count / 4);
  if (model.bucket_count > 0) resize_list(kParticleList, first_size);
  if (view_.colliders.count > 0) {
    resize_list(kPairList, first_size);
    resize_list(kContactList, first_size);
  }
  if (view_.layers.cluster_count > 0) {
    resize_list(kMeetingList, padded(capacity > 0 ? capacity : 7 * view_.layers.cluster_count));
    resize_list(kLayerPairList, first_size);
    resize_list(kLayerContactList, padded(capacity > 0 ? capacity : view_.layers.cluster_count));
  }
  reserve_for_fabrics(model.triangles);
  if (view_.triangles.yields != nullptr) upload_at(executor_, view_.triangles.yields, 0, model.triangles.yields);
  prepare();
}

void DeviceMemory::add_vertices(const VertexArrays& arrays) {
  const std::size_t count = arrays.position.size();
  VertexView& vertices = view_.vertices;
  vertices.count = size_of(arrays.position);
  vertices.block_world = upload(arrays.block_world);
  vertices.file_index = upload(arrays.file_index);
  vertices.piece = upload(arrays.piece);
  for (Float4** array : {&vertices.position, &vertices.residue, &vertices.velocity, &vertices.lead})
    *array = state<Float4>(count);
  for (Float4** array : {&vertices.stride, &vertices.target, &vertices.trial, &vertices.bending})
    *array = scratch<Float4>(count);
  vertices.clamping = scratch<float>(count);
  vertices.loads = scratch<Load>(count);
  vertices.output = reinterpret_cast<float*>(vertices.loads);
}

void DeviceMemory::add_touching(const Model& model) {
  const VertexArrays& arrays = model.vertices;
  const std::size_t count = arrays.position.size();
  VertexView& vertices = view_.vertices;
  vertices.surface = upload(arrays.surface);
  vertices.radius = upload(arrays.radius);
  vertices.stretch = upload(arrays.stretch);
  vertices.span = upload(arrays.span);
  vertices.restitution = upload(arrays.restitution);
  vertices.neighbours = upload(arrays.neighbours);
  vertices.anchor = scratch<Float4>(count);
  vertices.held_back = cache<float>(count);
  vertices.conflict = cache<int>(count);
  view_.particles.pair_count = cache<int>(count);
  view_.counts = scratch<int>(std::max(count, model.faces.size()) + 1);
}

void DeviceMemory::add_triangles(const TriangleArrays& arrays, const FanArrays& fans) {
  const std::size_t count = arrays.slopes.size();
  view_.triangles = {.count = size_of(arrays.slopes),
                     .block_world = upload(arrays.block_world),
                     .stencil = upload(joined(arrays.stencil)),
                     .slopes = upload(arrays.slopes),
                     .moduli = upload(arrays.moduli),
                     .buckling = upload(arrays.buckling),
                     .plate = upload(arrays.plate),
                     .plate_cross = upload(arrays.plate_cross),
                     .rest_angles = upload(arrays.rest_angles),
                     .wing_areas = upload(arrays.wing_areas),
                     .yields = nullptr,
                     .set_angles = nullptr,
                     .set_strain = nullptr,
                     .start_strain = nullptr,
                     .start_angles = nullptr,
                     .limit_multiplier = nullptr,
                     .limit_bound = nullptr,
                     .corner_forces = nullptr,
                     .stiffness = nullptr,
                     .hinge_forces = scratch<Float4>(6 * count)};
  // Each pass's results are summed before the next pass, so they share their memory.
  view_.triangles.corner_forces = view_.triangles.hinge_forces;
  view_.triangles.stiffness = view_.triangles.hinge_forces + 3 * count;
  view_.fans = {.slots = upload(fans.slots),
                .corner = upload(by_place(fans.corner, view_.triangles.count)),
                .wing = upload(by_place(fans.wing, view_.triangles.count)),
                .next = upload(fans.next),
                .last = upload(fans.last)};
}

void DeviceMemory::add_patches(const Model& model) {
  for (std::size_t index = 0; index < model.levels.size(); ++index) {
    const LevelArrays& level = model.levels[index];
    view_.levels[index] = {.chunk_count = size_of(level.chunks),
                           .patch_count = size_of(level.patches),
                           .shares = upload(level.shares),
                           .entries = upload(level.entries),
                           .chunks = upload(level.chunks),
                           .patches = upload(level.patches),
                           .sums = scratch<PackedBlock>(level.chunks.size()),
                           .moves = scratch<Float4>(level.patches.size())};
  }
  const PieceArrays& pieces = model.pieces;
  view_.pieces = {.count = size_of(pieces.pieces),
                  .chunk_count = size_of(pieces.chunks),
                  .pieces = upload(pieces.pieces),
                  .chunks = upload(pieces.chunks),
                  .entries = upload(pieces.entries),
                  .sums = scratch<PieceSums>(pieces.chunks.size()),
                  .steps = scratch<PieceStep>(pieces.pieces.size()),
                  .own_tallies = cache<PieceTally>(pieces.pieces.size()),
                  .tallies = scratch<Tally>(pieces.chunks.size())};
}

void DeviceMemory::add_bindings(const BindingArrays& arrays) {
  view_.track_count = size_of(arrays.tracks);
  view_.tracks = upload(arrays.tracks);
  view_.keys = upload(arrays.keys);
  view_.frames = scratch<Frame>(arrays.tracks.size());
  view_.pin_count = size_of(arrays.pins);
  view_.pins = upload(arrays.pins);
  if (arrays.ties.empty()) return;
  view_.ties = upload(arrays.ties);
  view_.tie_states = state<Float4>(arrays.ties.size());
  view_.rows[kTieRows] = lasting_rows(arrays.tie_vertices, arrays.tie_weights);
  if (arrays.strands.empty()) return;
  view_.strands = {size_of(arrays.strands), upload(arrays.strands), scratch<Block<double>>(arrays.ties.size())};
}

RowView DeviceMemory::lasting_rows(const std::vector<Int4>& vertices, const std::vector<Float4>& weights) {
  return {.capacity = size_of(vertices),
          .count = nullptr,
          .vertices = upload(vertices),
          .keys = nullptr,
          .weights = upload(weights),
          .results = scratch<PackedRow>(vertices.size()),
          .by_vertex = upload(rows_by_vertex(vertices, weights, view_.vertices.count))};
}

void DeviceMemory::add_solids(const SolidArrays& arrays) {
  if (arrays.laws.empty()) return;
  view_.solids = {upload(arrays.block_world), upload(arrays.laws)};
  view_.rows[kSolidRows] = lasting_rows(arrays.vertices, arrays.weights);
  view_.rows[kSolidRows].count = upload(std::vector{size_of(arrays.laws)});
}

void DeviceMemory::add_spheres(const Model& model) {
  const std::vector<Sphere>& records = model.spheres.records;
  view_.vertices.as_point = records.empty() ? view_.vertices.surface : upload(point_surfaces(model));
  view_.spheres.has_balls = model.spheres.has_lone_vertices;
  if (records.empty()) return;
  std::vector<int> of_vertex(view_.vertices.count, -1);
  for (int index = 0; index < size_of(records); ++index) of_vertex[records[index].vertex] = index;
  view_.spheres = {true,
                   size_of(records),
                   upload(records),
                   upload(of_vertex),
                   state<SphereState>(records.size()),
                   scratch<Turning>(records.size())};
}

void DeviceMemory::add_particles(const Model& model) {
  const int buckets = model.bucket_count;
  const std::size_t vertices = view_.vertices.count;
  if (buckets == 0) return;
  view_.particles.bucket_count = buckets;
  view_.particles.bucket = scratch<int>(vertices);
  view_.particles.by_bucket = {scratch<int>(buckets + 1), scratch<int>(vertices)};
  view_.particles.sorted = scratch<Float4>(vertices + kBlock);
  view_.particles.placed = upload(model.vertices.position);
  view_.particles.first_pair = scratch<int>(vertices + 1);
  view_.rows[kParticleRows].count = scratch<int>(1);
  view_.rows[kParticleRows].by_vertex.first = scratch<int>(vertices + 1);
}

void DeviceMemory::add_colliders(const Model& model) {
  if (model.colliders.records.empty()) return;
  const ColliderTable& table = model.colliders;
  view_.colliders = {size_of(table.records), upload(table.records),   scratch<int>(table.records.size()),
                     upload(table.nodes),    upload(table.faces),     upload(table.points),
                     upload(table.normals),  upload(table.neighbours)};
  const std::size_t vertices = view_.vertices.count;
  const std::size_t runs = model.faces.size() + 1;
  ContactView& contact = view_.contact;
  contact.face_count = size_of(model.faces);
  contact.vicinities = cache<Vicinity>(model.vicinity_count);
  contact.faces_by_vertex = upload(faces_by_vertex(model.faces, view_.vertices.count));
  contact.stale = cache<int>(vertices);
  contact.blocked = cache<int>(vertices);
  contact.first_candidate = cache<int>(runs);
  contact.next_first_candidate = scratch<int>(runs);
  contact.draft_candidates = scratch<Candidate>(draft_size(0, contact.face_count));
  contact.chosen = scratch<unsigned>(model.faces.size());
  contact.pair_count = scratch<int>(1);
  contact.first_pair = scratch<int>(runs);
  contact.pairs_by_vertex.first = scratch<int>(vertices + 1);
  contact.first_contact = state<int>(runs);
  contact.last_first_contact = scratch<int>(runs);
  view_.rows[kContactRows].count = state<int>(1);
  view_.rows[kContactRows].by_vertex.first = scratch<int>(vertices + 1);
}

void DeviceMemory::add_layers(const LayerArrays& arrays) {
  if (arrays.clusters.empty()) return;
  const std::size_t vertices = view_.vertices.count;
  const std::size_t clusters = arrays.clusters.size();
  int most_clusters = 1;
  for (const ClusterNode& node : arrays.nodes) most_clusters = std::max(most_clusters, node.clusters.count);
  view_.layers = {.cluster_count = size_of(arrays.clusters),
                  .node_count = size_of(arrays.nodes),
                  .most_clusters = most_clusters,
                  .clusters = upload(arrays.clusters),
                  .nodes = upload(arrays.nodes),
                  .states = cache<ClusterState>(clusters),
                  .node_bounds = scratch<Bounds>(arrays.nodes.size()),
                  .stale = scratch<int>(1),
                  .searched = scratch<int>(1),
                  .meetings = {0, cache<int>(1), scratch<int>(clusters + 1), nullptr},
                  .next_meetings = {0, scratch<int>(1), scratch<int>(clusters + 1), nullptr},
                  .bits = nullptr,
                  .next_bits = nullptr,
                  .rest = upload(arrays.rest),
                  .cloth = upload(arrays.cloth),
                  .ways = scratch<Float4>(vertices),
                  .locks = scratch<Float4>(vertices),
                  .demands = scratch<float>(vertices),
                  .stirred = scratch<int>(vertices),
                  .tangled = cache<int>(vertices),
                  .pairs = {0, scratch<int>(1), scratch<int>(clusters + 1), nullptr},
                  .pair_faces = nullptr,
                  .touches = nullptr,
                  .owners = nullptr,
                  .strikes = nullptr,
                  .touches_by_owner = {scratch<int>(vertices + 1), nullptr},
                  .strikes_by_vertex = {scratch<int>(vertices + 1), nullptr},
                  .first_contact = state<int>(vertices + 1),
                  .contacts = nullptr,
                  .last_first_contact = scratch<int>(vertices + 1),
                  .last_contacts = nullptr};
  view_.rows[kLayerRows].count = state<int>(1);
  view_.rows[kLayerRows].by_vertex.first = scratch<int>(vertices + 1);
}

void DeviceMemory::add_bodies(const BodyArrays& arrays) {
  if (arrays.vertices.empty()) return;
  view_.bodies = {.count = size_of(arrays.vertices),
                  .chunk_count = size_of(arrays.chunks),
                  .vertices = upload(arrays.vertices),
                  .chunks = upload(arrays.chunks),
                  .knots = scratch<Float4>(arrays.knot_count),
                  .flesh = state<Flesh>(view_.vertices.count),
                  .tallies = scratch<Tally>(arrays.chunks.size())};
}

void DeviceMemory::add_rigids(const RigidArrays& arrays, bool observed) {
  const std::size_t count = arrays.rigids.size();
  const std::size_t vertices = view_.vertices.count;
  const bool reacting = count > 0 && (observed || arrays.mode_count > 0);
  view_.rigid = {.count = size_of(arrays.rigids),
                 .mode_count = arrays.mode_count,
                 .seat_count = arrays.seat_count,
                 .impulse_parts = 0,
                 .rigids = upload(arrays.rigids),
                 .movers = scratch<Mover>(count),
                 .strides = scratch<Stride>(count),
                 .columns = scratch<Screw>(arrays.column_count),
                 .modes = scratch<ModeState>(arrays.mode_count),
                 .sides = scratch<double>(arrays.mode_count),
                 .matrices = scratch<double>(arrays.matrix_entries),
                 .reactions = scratch<Reaction>(reacting ? arrays.reaction_count : 0),
                 .totals = scratch<Reaction>(count),
                 .seats = state<Seat>(arrays.seat_count),
                 .last_seats = scratch<Seat>(arrays.seat_count),
                 .impulses = nullptr,
                 .pressing = scratch<float>(arrays.mode_count > 0 || view_.spheres.has_balls ? vertices : 0),
                 .shovers = cache<int>(reacting ? vertices : 0),
                 .grips = nullptr};
}

void DeviceMemory::add_forces(int file_vertices) {
  view_.forces = {state<Float4>(view_.vertices.count), state<Float4>(view_.vertices.count),
                  scratch<float>(9 * static_cast<std::size_t>(file_vertices)), file_vertices};
}

void DeviceMemory::reserve_for_fabrics(const TriangleArrays& arrays) {
  TriangleView& triangles = view_.triangles;
  const auto has_w = [](const Float4& record) { return record.w > 0; };
  if (triangles.start_strain == nullptr && std::ranges::any_of(arrays.plate_cross, has_w)) {
    triangles.start_strain = scratch<Float4>(triangles.count);
    prepare();
  }
  if (triangles.limit_bound == nullptr && std::ranges::any_of(arrays.wing_areas, has_w)) {
    triangles.limit_multiplier = state<Float4>(triangles.count);
    triangles.limit_bound = scratch<Float4>(triangles.count);
    prepare();
  }
  const auto yields = [](const Float4& limits) { return std::min(limits.x, limits.w) < kHuge; };
  if (triangles.yields == nullptr && std::ranges::any_of(arrays.yields, yields)) {
    triangles.yields = scratch<Float4>(triangles.count);
    triangles.set_angles = state<Float4>(triangles.count);
    triangles.set_strain = state<Float4>(triangles.count);
    prepare();
  }
  if (triangles.start_angles == nullptr && (triangles.start_strain != nullptr || triangles.yields != nullptr)) {
    triangles.start_angles = scratch<Float4>(triangles.count);
    prepare();
  }
}

void DeviceMemory::reserve_pushes() {
  if (view_.pushes.forces != nullptr) return;
  view_.pushes.forces = scratch<Float4>(view_.vertices.count);
  prepare();
}

void DeviceMemory::reserve_grips() {
  if (view_.rigid.grips != nullptr) return;
  view_.rigid.grips = scratch<Float4>(view_.vertices.count);
  prepare();
}

void DeviceMemory::reserve_impulses(int parts) {
  RigidView& rigid = view_.rigid;
  if (rigid.count == 0 || parts == rigid.impulse_parts) return;
  executor_.release(rigid.impulses);
  rigid.impulses = scratch<Screw>(static_cast<std::size_t>(rigid.count) * (parts + 1));
  rigid.impulse_parts = parts;
  prepare();
}

void DeviceMemory::reserve_contacts(List list, int count) {
  if (count <= view_.rows[list == kContactList ? kContactRows : kLayerRows].capacity) return;
  resize_list(list, with_headroom(count));
  prepare();
}

void DeviceMemory::resize_layer_list(List list, int capacity) {
  LayerView& layers = view_.layers;
  const std::size_t to = capacity;
  if (list == kMeetingList) {
    resize(layers.bits, layers.meetings.capacity, to);
    resize(layers.next_bits, layers.meetings.capacity, to);
    for (ClusterList<Meeting>* meetings : {&layers.meetings, &layers.next_meetings}) {
      resize(meetings->items, std::exchange(meetings->capacity, capacity), to);
    }
  } else if (list == kLayerPairList) {
    const std::size_t from = std::exchange(layers.pairs.capacity, capacity);
    resize(layers.pairs.items, from, to);
    resize(layers.pair_faces, from, to);
    resize(layers.touches, from, to);
    resize(layers.owners, from, to);
    resize(layers.strikes, from, to);
    resize(layers.touches_by_owner.items, from, to);
    resize(layers.strikes_by_vertex.items, 4 * from, 4 * to);
  } else {
    resize_state(layers.contacts, view_.rows[kLayerRows].capacity, to);
    resize(layers.last_contacts, view_.rows[kLayerRows].capacity, to);
    resize_rows(view_.rows[kLayerRows], capacity);
  }
}

void DeviceMemory::resize_rows(RowView& rows, int capacity) {
  const std::size_t from = rows.capacity;
  const std::size_t to = capacity;
  resize(rows.vertices, from, to);
  resize(rows.keys, from, to);
  resize(rows.weights, from, to);
  resize(rows.results, from, to);
  resize(rows.by_vertex.items, 4 * from, 4 * to);
  rows.capacity = capacity;
}

void DeviceMemory::resize_list(List list, int capacity) {
  ContactView& contact = view_.contact;
  const std::size_t to = capacity;
  if (list == kParticleList) {
    resize(view_.particles.laws, view_.rows[kParticleRows].capacity, to);
    resize_rows(view_.rows[kParticleRows], capacity);
  } else if (list == kPairList) {
    const std::size_t from = std::exchange(contact.pair_capacity, capacity);
    resize(contact.pairs, from, to);
    resize(contact.pair_vertices, from, to);
    resize(contact.pairs_by_vertex.items, 4 * from, 4 * to);
  } else if (list == kContactList) {
    resize_state(contact.contacts, view_.rows[kContactRows].capacity, to);
    resize(contact.last_contacts, view_.rows[kContactRows].capacity, to);
    resize_rows(view_.rows[kContactRows], capacity);
  } else {
    resize_layer_list(list, capacity);
  }
}

void DeviceMemory::grow(const Status& status) {
  for (int list = 0; list < kListCount; ++list) {
    if (status.needed[list] != 0) resize_list(static_cast<List>(list), with_headroom(status.needed[list]));
  }
  prepare();
  restore();
}

void DeviceMemory::reserve_candidates(int count) {
  if (count >= 0 && count <= candidate_capacity_) return;
  const int capacity = with_headroom(count);
  ContactView& contact = view_.contact;
  resize(contact.candidates, candidate_capacity_, capacity);
  resize(contact.draft_candidates, draft_size(candidate_capacity_, contact.face_count),
         draft_size(capacity, contact.face_count));
  candidate_capacity_ = capacity;
  prepare();
}

void DeviceMemory::prepare() {
  executor_.prepare(std::max({view_.vertices.count + 1, view_.contact.face_count + 1, view_.particles.bucket_count + 1,
                              4 * view_.contact.pair_capacity, 4 * view_.rows[kContactRows].capacity,
                              4 * view_.rows[kParticleRows].capacity, 4 * view_.layers.pairs.capacity,
                              4 * view_.rows[kLayerRows].capacity}));
}

void DeviceMemory::save() {
  for (const StateArray& array : state_) executor_.copy(array.saved, array.live, array.bytes);
}

void DeviceMemory::restore() {
  for (const StateArray& array : state_) executor_.copy(array.live, array.saved, array.bytes);
  forget_caches();
}

void DeviceMemory::forget_caches() {
  for (const Span& span : caches_) executor_.zero(span.memory, span.bytes);
}

}  // namespace sateen
