#include "host/engine/sensors/batch.h"

#include "host/scene/deformation.h"

namespace sateen::sensing {
namespace {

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
  viewpoint.tint = vec_cast<float>(looks.tint);
  return viewpoint;
}

}  // namespace

void Batch::clear() {
  viewpoints_.clear();
  objects_.clear();
  first_vertex_.resize(1);
  first_facet_.resize(1);
  planes_.clear();
  paints_.clear();
  deformed_.clear();
  deformed_at_.clear();
  deformers_.clear();
}

void Batch::add(const Snapshot::World& world, const Contents& contents, const Pose& camera, const Intrinsics& lens) {
  const auto& [objects, paints, visuals, looks] = contents;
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
    const auto visual = static_cast<int>(index - std::ssize(scene.colliders));
    const Collider& shape = visual < 0 ? scene.colliders[index] : visuals[visual];
    object.front = object.back =
        vec_cast<float>(visual < 0 ? looks.collider(index, shape.shape) : looks.visual(visual, shape.shape));
    add_collider(object, shape, world.poses[index], world.time);
  }
  paints_.insert(paints_.end(), paints.begin(), paints.end());
  viewpoint.planes.count = static_cast<int>(planes_.size()) - viewpoint.planes.first;
}

void Batch::light_by(const Batch& lamps) {
  for (int world = 0; world < worlds(); ++world) {
    Viewpoint& own = viewpoints_[world];
    const Viewpoint& lamp = lamps.viewpoints_[world];
    const auto seen = [&](const Vec3d& vector) { return transposed_times(lamp.axes, vector); };
    own.to_lamp = {seen(own.axes.x), seen(own.axes.y), seen(own.axes.z)};
    own.from_lamp = seen(own.position - lamp.position);
  }
}

void Batch::add_object(Object object) {
  object.paints.first += static_cast<int>(paints_.size());
  object.world = worlds() - 1;
  objects_.push_back(object);
  first_vertex_.push_back(vertices() + object.mesh.vertex_count);
  first_facet_.push_back(facets() + facets_in(object));
}

void Batch::add_collider(Object object, const Collider& collider, const Pose& pose, double time) {
  place(object, collider.deformation ? Pose{} : pose, viewpoints_.back());
  if (collider.deformation && object.form != Form::kHidden) {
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
  view.paints = device_.paints.holding(executor, paints_);
  view.vertices = device_.vertices.reserve(executor, vertices());
  return view;
}

}  // namespace sateen::sensing
