// A scene as plain data: validated, with its meshes read and every default filled in. Everything is SI.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/geometry/animation.h"
#include "host/geometry/mesh.h"
#include "host/scene/fabric.h"
#include "host/scene/shape.h"
#include "kernels/data/foreign_surface.h"
#include "kernels/geometry/track.h"

namespace sateen {

// Applied in this order.
struct Placement {
  double scale = 1;
  Vec3d rotate{};  // rotation vector, degrees
  Vec3d translate{};
};

// Takes a placed point x to R(t) (x - pivot) + pivot + translate(t). Key times rise strictly from 0 or later; before
// a first key that is later than 0, the motion runs to it from the placement.
struct Motion {
  std::vector<MotionKey> keys;
  Vec3d pivot{};  // world coordinates
};

// Targets follow the surface of a deforming collider, in place of a motion.
struct Mount {
  int collider = 0;
  std::optional<Vec3d> anchor{};  // all follow the surface nearest to this, and not each what is nearest to itself
};

struct Pin {
  std::vector<int> vertices;
  Motion motion;
  double release = kUnlimited;  // s
  std::optional<Mount> mount{};
};

// Springs that keep the rest distance between two vertices.
struct Links {
  std::vector<std::array<int, 2>> edges;
  double stiffness = kUnlimited;   // N/m for each link; unlimited makes them hard
  double density = 0;              // kg/m, added to the two ends
  std::optional<double> length{};  // m, of each at rest; by default the distance between its ends
};

// Edges of the mesh that are pressed to an angle.
struct Fold {
  std::vector<std::array<int, 2>> edges;
  double angle = 0;      // degrees from flat, towards the front of the first triangle at each edge
  double stiffness = 0;  // N m a radian, for each metre; on top of the fabric's own
};

// Edges of the mesh along which it is harder to bend, as at a seam.
struct Stiffener {
  std::vector<std::array<int, 2>> edges;
  double rigidity = 0;  // N m^2
};

// Each vertex stays within `distance` of its target: where it was placed, carried by the motion.
struct Leash {
  std::vector<int> vertices;
  Motion motion;
  double distance = 0;
  std::vector<double> distances{};  // if not empty, one for each vertex in place of `distance`
  std::optional<Mount> mount{};
};

// Each vertex stays outside a sphere whose surface lies `distance` behind its target, against the mesh's normal.
struct Backstop {
  std::vector<int> vertices;
  Motion motion;
  double distance = 0;
  double radius = 0;
  std::vector<double> distances{};
  std::optional<Mount> mount{};  // with it, "behind" is towards the body
};

// Threads that draw pairs of vertices together within `time`, until they are `gap` apart. Scene files have none.
struct Stitches {
  std::vector<std::array<int, 2>> pairs;
  double time = 1;  // s
  double gap = 0;   // m
};

// Keeps vertices where normal . x >= level, and takes `time` to bring them there. Scene files have none.
struct Hold {
  std::vector<int> vertices;
  Vec3d normal{};
  double level = 0;
  double time = 1;              // s
  double release = kUnlimited;  // s
};

// Of the vertex at a place in the list of a leash or backstop.
template <class Tether>
double distance_at(const Tether& tether, std::size_t place) {
  return tether.distances.empty() ? tether.distance : tether.distances[place];
}

// A generated rectangle.
struct Sheet {
  std::array<double, 2> size{};
  double spacing = 0.01;
};

// Where a mesh came from, and the mesh. Worlds may share one.
struct MeshSource {
  std::filesystem::path file;  // empty for a generated mesh
  std::shared_ptr<const Mesh> mesh;
};

enum class RestShape : std::uint8_t { kMesh, kUv, kFile };

struct Cloth {
  std::string name;
  MeshSource source;
  std::optional<Sheet> sheet;
  MeshSource start;  // if it has a mesh, its points are placed instead of the source's
  std::string fabric_name;
  Fabric fabric;
  std::map<std::string, NamedFabric> panels;  // by group of the mesh; other triangles take `fabric`
  RestShape rest = RestShape::kMesh;          // the placement's scale applies to kMesh and kFile; UVs are metres
  MeshSource rest_source;                     // for kFile
  std::optional<Vec3d> grain;                 // in the mesh's own frame
  Vec3d velocity{};
  Placement placement;
  std::vector<Pin> pins;
  std::vector<Links> links;
  std::vector<Leash> leashes;
  std::vector<Backstop> backstops;
  Stitches stitches;
  std::vector<Hold> holds;
  std::vector<Fold> folds{};
  std::vector<Stiffener> stiffeners{};

  // The fabric gives what a kind other than a sheet leaves open, such as friction and damping.
  std::variant<FabricSheet, Strand, LooseParticles, SpringGrid, SoftSolid> kind{};

  // Null for another kind.
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&kind);
  }
};

// The other kinds have their points, and their masses, under a key of their own.
inline bool is_read_from_faces(const Cloth& cloth) {
  return cloth.as<FabricSheet>() != nullptr || cloth.as<SpringGrid>() != nullptr;
}

// What moves the vertices of a mesh collider. Its motion applies on top.
struct Deformation {
  std::shared_ptr<const Animation> animation;
  std::optional<int> clip{};             // of the glTF file that is its mesh; none for a sequence
  std::optional<Placement> placement{};  // a sequence's own, in place of the collider's
  bool loop = false;
  double blend = 0;  // s
};

inline constexpr double kSkinFriction = 0.9;  // the highest that Temel et al. 2022 measured for cotton on skin

// Dimensions are in the collider's own frame, before the placement's scale. Its shape says which it has.
struct Collider {
  std::string name;
  Shape shape = Shape::kPlane;
  Vec3d normal{0, 1, 0};   // plane; unit length
  double radius = 0;       // sphere, capsule, cylinder, torus
  double tube_radius = 0;  // torus
  double length = 0;       // capsule, cylinder: along their own y
  Vec3d size{};            // box
  MeshSource source;       // of a mesh or a hull: the file as read, or what its shape generates
  double friction = 0.4;
  Placement placement;
  Motion motion;
  std::optional<Deformation> deformation{};  // mesh
  double restitution = 0;
  bool solid = true;  // otherwise nothing touches it, but it is seen and can hold vertices

  // With a mass it is a free body of even density: convex, and with no motion.
  double mass = 0;   // kg
  Vec3d velocity{};  // of its centre of mass
  Vec3d spin{};      // degrees a second, about world axes

  // With modes, it stands in for a body of another engine; see Course. Scene files have none.
  int first_mode = 0;
  int mode_count = 0;
  ForeignSurface surface{};
};

enum class Axis : std::uint8_t { kY, kZ };
enum class SelfContact : std::uint8_t { kOff, kParticles, kCertified };
enum class Quality : std::uint8_t { kDraft, kDefault, kFine };

struct Time {
  double fps = 60;
  int frames = 120;
  bool stop_at_rest = false;
};

struct SolverSettings {
  SelfContact self_contact = SelfContact::kCertified;
  Quality quality = Quality::kDefault;
  int substeps = 0;                 // per frame; 0 is auto
  int iterations = 0;               // per substep; 0 is auto
  double speed_limit = kUnlimited;  // m/s
  double drag = 0;                  // 1/s, on top of the fabrics' own
  bool untangle = true;             // before the first step, under certified self-contact; not in the file format
};

struct Gusts {
  double speed = 0;  // m/s: root mean square
  double size = 4;   // m: the longest wave
  int seed = 0;
};

struct Wind {
  Vec3d velocity{};
  double density = 1.225;  // kg/m^3
  Gusts gusts;
  bool is_carried = false;  // cloth has the inertia of the air around it

  [[nodiscard]] bool is_still() const { return velocity == Vec3d{} && gusts.speed == 0; }
};

// On the number of substeps.
inline double quality_factor(Quality quality) {
  if (quality == Quality::kDefault) return 1;
  return quality == Quality::kDraft ? 0.5 : 2;
}

struct SceneDescription {
  std::filesystem::path file;  // for messages; may be empty
  Axis up = Axis::kY;
  Vec3d gravity{0, -9.81, 0};
  std::optional<Wind> wind;  // without it there is no air
  Time time;
  SolverSettings solver;
  std::vector<Cloth> cloths;
  std::vector<Collider> colliders;
  std::vector<std::string> warnings;
  std::vector<Join> joins{};
  Nominations spheres{};
  std::vector<ForceField> fields{};
  std::shared_ptr<const Changes> changes{};  // null until a running world has any; scene files have none
};

}  // namespace sateen
