// Scenes as the flat arrays that kernels read; kernels/view.h says what each one holds.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/model/collider_table.h"
#include "host/model/guides.h"
#include "host/untangle/untangle.h"
#include "kernels/layer_records.h"
#include "kernels/matter_records.h"
#include "kernels/piece_records.h"
#include "kernels/rigid_records.h"
#include "kernels/wind_records.h"

namespace sateen {

struct VertexArrays {
  std::vector<int> block_world, file_index, piece;
  std::vector<Float4> surface, position, residue, velocity;
  std::vector<float> radius, stretch, span, restitution;
  Lists neighbours;
};

struct FanArrays {
  std::vector<Range> slots;
  std::vector<int> next, last;
  std::vector<int> corner, wing;  // 6 triangle + place; the view wants place count + triangle
};

struct TriangleArrays {
  std::vector<int> block_world;
  std::array<std::vector<int>, 6> stencil;
  std::vector<Float4> slopes, moduli, buckling, plate, plate_cross, rest_angles, wing_areas, yields;
};

struct SolidArrays {
  std::vector<int> block_world;
  std::vector<Float4> laws;
  std::vector<Int4> vertices;  // these two per row
  std::vector<Float4> weights;
};

// In the order of their slots.
struct SphereArrays {
  std::vector<Sphere> records;
  std::vector<Float4> surfaces;
  bool has_lone_vertices = false;
};

struct WindArrays {
  std::vector<Air> airs;  // empty, or one per world
  std::vector<Float4> coefficients;
};

struct LevelArrays {
  std::vector<Int4> shares;
  std::vector<PatchEntry> entries;
  std::vector<Chunk> chunks;
  std::vector<Patch> patches;
};

struct PieceArrays {
  std::vector<Piece> pieces;
  std::vector<Chunk> chunks;
  std::vector<int> entries;
};

// Everything that is bound to a track, or to another vertex.
struct BindingArrays {
  std::vector<Track> tracks;
  std::vector<MotionKey> keys;
  std::vector<PinRecord> pins;
  std::vector<Tie> ties;
  std::vector<Int4> tie_vertices;
  std::vector<Float4> tie_weights;
  std::vector<Range> strands;  // of ties
};

struct LayerArrays {
  std::vector<Cluster> clusters;
  std::vector<ClusterNode> nodes;
  std::vector<Float4> rest;  // these two end with the last world that has clusters
  std::vector<int> cloth;
};

struct BodyArrays {
  std::vector<int> vertices;
  std::vector<Chunk> chunks;
  int knot_count = 0;
};

struct RigidArrays {
  std::vector<Rigid> rigids;
  int column_count = 0;
  int mode_count = 0;
  int matrix_entries = 0;
  int reaction_count = 0;
  int seat_count = 0;
};

// Where a world lies in the arrays, beyond what its World says.
struct WorldPlace {
  Range slots;  // of its cloth and its bodies
  int cloth_slots = 0;
  Range triangles;
  Range ties;
  Range faces;
  Range columns;
  Range solids;
  Range spheres;
  std::vector<int> slot_of;      // per vertex in file order, counted from its first slot
  std::vector<int> piece_of;     // likewise, counted from its first piece
  std::vector<int> first_faces;  // per collider in the table
  std::uint64_t shape = 0;       // a hash: the state of one world fits another with the same
};

// What the host keeps knowing about a world, to choose its steps and to report on it.
struct WorldFacts {
  int first_file_vertex = 0;
  int vertex_count = 0;
  int colours = 0;
  double mass = 0;        // kg
  double size = 0;        // m: the longest side of the box around the largest piece
  double edge = 0;        // m: the median of the finest cloth
  double margin = 0;      // m: the most by which the cloth, or a sphere, reaches beyond its vertices
  double wave_speed = 0;  // m/s: of stretch, in the fabric where it is highest
  double first_free = 0;  // s: when the first piece has no pin left
  double last_free = 0;
  Untangling untangling;
  std::vector<Vec3f> placed;        // frame 0, if untangling moved the cloth from there
  std::vector<Box> collider_boxes;  // empty for one that deforms, or is not solid
  Guides guides;
  std::vector<std::string> warnings;
};

struct Model {
  std::vector<World> worlds;
  std::vector<WorldFacts> facts;
  std::vector<WorldPlace> places;
  std::vector<std::vector<int>> colour_blocks;
  VertexArrays vertices;
  FanArrays fans;
  TriangleArrays triangles;
  SolidArrays solids;
  SphereArrays spheres;
  WindArrays wind;
  std::vector<FieldRecord> fields;
  std::vector<LevelArrays> levels;
  PieceArrays pieces;
  BindingArrays bindings;
  ColliderTable colliders;
  LayerArrays layers;
  BodyArrays bodies;
  RigidArrays rigid;
  std::vector<Face> faces;  // of the worlds that have colliders or clusters
  int bucket_count = 0;
  int vicinity_count = 0;
  int file_vertex_count = 0;
};

// Nothing about a world depends on the others, apart from where its indices start.
Model build_model(std::span<const std::shared_ptr<const SceneDescription>> scenes, float pair_skin);

// VertexView::as_point.
std::vector<Float4> point_surfaces(const Model& model);

}  // namespace sateen
