#include "host/engine/sensors/batch.h"

#include <fmt/core.h>

#include "host/scene/deformation.h"
#include "host/scene/elements.h"
#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen::sensing {
namespace {

// Three corners for each must be counted by an int.
constexpr std::int64_t kMostFacets = 1 << 29;

Mat3<double> scaling(const Vec3d& scale) { return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}; }

const std::shared_ptr<const Mesh>& unit_box() {
  static const auto box = [] {
    Collider collider;
    collider.shape = Shape::kBox;
    collider.size = {1, 1, 1};
    return std::make_shared<const Mesh>(collider_surface(collider));
  }();
  return box;
}

// Its axes lead into the collider's own frame.
Object object_of(const Collider& collider, MeshStore& meshes) {
  const double scale = collider.placement.scale;
  Object object{};
  object.axes = scaling({1, 1, 1});
  const Geometry geometry = geometry_of(collider.shape);
  if (geometry == Geometry::kPlane) {
    object.form = Form::kPlane;
    object.axes.y = collider.normal;
  } else if (!has_facets(collider.shape)) {
    object.form = geometry == Geometry::kCylinder ? Form::kCylinder : Form::kCapsule;
    object.radius = scale * collider.radius;
    object.half_length = scale * collider.length / 2;
  } else if (collider.deformation) {
    object.form = Form::kMesh;
    object.mesh = meshes.find(collider.source.mesh, MeshUse::kMoving);
  } else if (geometry == Geometry::kBox) {
    object.form = Form::kConvexMesh;
    object.mesh = meshes.find(unit_box(), MeshUse::kRigid);
    object.axes = scaling(scale * collider.size);
  } else {
    const bool hull = geometry == Geometry::kHull;
    object.form = hull ? Form::kConvexMesh : Form::kMesh;
    object.mesh = meshes.find(collider.source.mesh, hull ? MeshUse::kHull : MeshUse::kRigid);
    object.axes = scaling({scale, scale, scale});
  }
  return object;
}

// After changes a cloth's vertices no longer lie together, so each mesh has all of the world's.
std::vector<std::shared_ptr<const Mesh>> cloth_meshes(const SceneDescription& scene) {
  std::vector<std::shared_ptr<const Mesh>> meshes;
  meshes.reserve(scene.cloths.size());
  for (const Cloth& cloth : scene.cloths) meshes.push_back(cloth.source.mesh);
  if (!scene.changes) return meshes;
  const std::vector<Triangle> listed = listed_triangles(scene);
  auto next = listed.begin();
  for (std::shared_ptr<const Mesh>& mesh : meshes) {
    const auto end = next + std::ssize(mesh->triangles);
    mesh = std::make_shared<const Mesh>(Mesh{std::vector<Vec3d>(all_vertex_count(scene)),
                                             remaining(scene, std::vector(std::exchange(next, end), end)),
                                             {},
                                             {}});
  }
  return meshes;
}

int facets_in(const Object& object) { return object.mesh.corners != nullptr ? object.mesh.triangle_count : 1; }

// Leads an object's axes on into the camera's frame.
void place(Object& object, const Pose& pose, const Viewpoint& viewpoint) {
  const auto seen = [&](const Vec3d& axis) { return transposed_times(viewpoint.axes, rotated(pose.rotation, axis)); };
  object.axes = {seen(object.axes.x), seen(object.axes.y), seen(object.axes.z)};
  object.origin = transposed_times(viewpoint.axes, pose.position - viewpoint.position);
}

Viewpoint viewpoint_of(const Pose& camera, const Intrinsics& lens, const Looks& looks, Axis up) {
  const Quaternion& turn = camera.rotation;
  const double shrink = 1 / sqrt(turn.w * turn.w + dot(turn.axis, turn.axis));
  Viewpoint viewpoint{};
  viewpoint.axes = to_matrix({shrink * turn.w, shrink * turn.axis});
  viewpoint.position = camera.position;
  viewpoint.lens = lens;
  viewpoint.pitch_x = 1 / lens.focal_x;
  viewpoint.pitch_y = 1 / lens.focal_y;
  viewpoint.light = vec_cast<float>(transposed_times(viewpoint.axes, looks.to_light(up)));
  viewpoint.up = vec_cast<float>(transposed_times(viewpoint.axes, up == Axis::kY ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1}));
  viewpoint.background = vec_cast<float>(looks.background);
  return viewpoint;
}

}  // namespace

std::vector<Object> objects_of(const SceneDescription& scene, MeshStore& meshes) {
  std::vector<Object> objects;
  for (const std::shared_ptr<const Mesh>& mesh : cloth_meshes(scene)) {
    Object& object = objects.emplace_back();
    object.form = Form::kCloth;
    object.mesh = meshes.find(mesh, MeshUse::kMoving);
    object.axes = scaling({1, 1, 1});
  }
  for (const Collider& collider : scene.colliders) objects.push_back(object_of(collider, meshes));
  std::int64_t items = 0;
  for (const Object& object : objects) items += max(facets_in(object), object.mesh.vertex_count);
  if (items > kMostFacets) {
    throw Error(fmt::format("a world has {} triangles or vertices to draw; use at most {}", items, kMostFacets));
  }
  return objects;
}

void Batch::clear() {
  viewpoints_.clear();
  objects_.clear();
  first_vertex_.resize(1);
  first_facet_.resize(1);
  planes_.clear();
  deformed_.clear();
  deformed_at_.clear();
  deformers_.clear();
}

void Batch::add(const Snapshot::World& world, std::span<const Object> objects, const Looks& looks, const Pose& camera,
                const Intrinsics& lens) {
  const SceneDescription& scene = *world.scene;
  Viewpoint& viewpoint = viewpoints_.emplace_back(viewpoint_of(camera, lens, looks, scene.up));
  viewpoint.objects = {static_cast<int>(objects_.size()), static_cast<int>(objects.size())};
  viewpoint.cloth_count = static_cast<int>(scene.cloths.size());
  viewpoint.planes.first = static_cast<int>(planes_.size());
  const float* points = world.positions;
  for (int cloth = 0; cloth < viewpoint.cloth_count; ++cloth) {
    Object object = objects[cloth];
    object.mesh.points = points;
    if (!scene.changes) points += 3 * static_cast<std::size_t>(object.mesh.vertex_count);
    object.front = vec_cast<float>(looks.cloth_front(cloth));
    object.back = vec_cast<float>(looks.cloth_back(cloth));
    place(object, {}, viewpoint);
    add_object(object);
  }
  for (int index = 0; viewpoint.cloth_count + index < viewpoint.objects.count; ++index) {
    Object object = objects[viewpoint.cloth_count + index];
    object.front = object.back = vec_cast<float>(looks.collider(index, scene.colliders[index].shape));
    add_collider(object, scene.colliders[index], world.poses[index], world.time);
  }
  viewpoint.planes.count = static_cast<int>(planes_.size()) - viewpoint.planes.first;
}

void Batch::add_object(Object object) {
  object.world = worlds() - 1;
  objects_.push_back(object);
  first_vertex_.push_back(vertices() + object.mesh.vertex_count);
  first_facet_.push_back(facets() + facets_in(object));
}

void Batch::add_collider(Object object, const Collider& collider, const Pose& pose, double time) {
  place(object, collider.deformation ? Pose{} : pose, viewpoints_.back());
  if (collider.deformation) {
    const auto [entry, is_new] = deformed_at_.try_emplace({&collider, time}, deformed_.size());
    if (is_new) append_points(deformed_, deformed_points(collider, time));
    deformers_.emplace_back(objects_.size(), entry->second);
  }
  const double level = dot(object.origin, object.axes.y);
  if (object.form == Form::kPlane && level < 0) planes_.push_back({(1 / level) * object.axes.y, facets()});
  add_object(object);
}

SensorView Batch::upload(Executor& executor) {
  const float* deformed = device_.deformed.holding(executor, deformed_);
  for (const auto& [object, start] : deformers_) objects_[object].mesh.points = deformed + start;
  SensorView view{};
  view.worlds = device_.viewpoints.holding(executor, viewpoints_);
  view.object_count = static_cast<int>(objects_.size());
  view.objects = device_.objects.holding(executor, objects_);
  view.first_vertex = device_.first_vertex.holding(executor, first_vertex_);
  view.first_facet = device_.first_facet.holding(executor, first_facet_);
  view.planes = device_.planes.holding(executor, planes_);
  view.vertices = device_.vertices.reserve(executor, vertices());
  return view;
}

}  // namespace sateen::sensing
