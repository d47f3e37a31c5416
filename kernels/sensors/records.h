// What the sensors' kernels read and write. They work on a batch of worlds, and indices count through that batch.
// Geometry is double, so that what is seen at a grazing angle still lies on the mesh. Light and colour are float.
#pragma once

#include <cstdint>

#include "kernels/data/view.h"
#include "kernels/math/rotation.h"

namespace sateen {
namespace sensing {

using Word = unsigned long long;  // the type of CUDA's 64-bit atomics

inline constexpr double kNearest = 1e-3;  // m along the optical axis
inline constexpr double kFarthest = 1e3;

// Pixels. Their centres are at whole coordinates.
struct Intrinsics {
  double focal_x, focal_y;
  double centre_x, centre_y;
};

// A camera and its world. The camera's frame has x to the right, y down and z forward.
struct Viewpoint {
  Mat3<double> axes;  // in the world
  Vec3d position;
  Intrinsics lens;
  double pitch_x, pitch_y;  // 1 / focal length
  Range objects;            // cloths, colliders, and then visuals
  int cloth_count;
  Range planes;
  Vec3f light, up;  // unit, in the camera's frame
  Vec3f background;
  Vec3f tint;            // of all light
  Mat3<double> to_lamp;  // from the camera's frame into that of the shadow map
  Vec3d from_lamp;       // the camera's place there
};

// A convex mesh is wound outwards, and a sphere is a capsule of no length.
enum class Form : std::uint8_t { kCloth, kMesh, kConvexMesh, kPlane, kCapsule, kCylinder, kHidden };

// Objects share it.
struct MeshView {
  int vertex_count;
  int triangle_count;
  const int* corners;  // three per triangle, wound alike wherever that is possible
  const int* first_in_fan;
  const int* fans;  // the triangles at each vertex
  const float* points;
  const Vec3f* normals;  // of a mesh that keeps its shape; zero at a crease
  const float* uvs;      // of cloth with a texture: six per triangle, in metres
  const int* panels;     // per triangle of that, if it has groups
};

// Red, green and blue, row after row from the top. Its mipmaps follow, each half as large and rounded up, to one texel.
struct TextureView {
  int width, height;
  const std::uint8_t* texels;
};

// Without texels, the object's colour shows.
struct Paint {
  TextureView texture;
  float per_u, per_v;  // repeats in a metre
};

struct Object {
  Form form;
  int world;
  MeshView mesh;
  Mat3<double> axes;  // into the camera's frame, with a mesh's scale. A plane's y is its normal
  Vec3d origin;
  double radius, half_length;  // m
  Vec3f front, back;           // colours
  Range paints;                // none, one, or one for each panel
};

// A plane whose front the camera faces.
struct Plane {
  Vec3d slope;  // its product with a ray is 1 / depth
  int facet;
};

struct SeenVertex {
  Vec3d point;  // in the camera's frame
  double x, y;  // pixels; of no meaning nearer than kNearest
};

// Rows of a large facet, which one thread draws.
struct Band {
  int facet;
  int top, bottom;
};

struct ImageView {
  int width, height;
  int samples;      // in a pixel: its centre, and for anti-aliasing four more
  int pixels;       // of all worlds
  Word* fragments;  // sample after sample, one for each of those; see fragment_of()
  Band* bands;
  int* band_count;  // it may pass the capacity
  int band_capacity;
  std::uint8_t* colour;
  float* depth;
  int* mask;
};

inline constexpr int kAntialiasedSamples = 5;

struct ShadowView {
  int size;  // texels a side; 0 for no shadows
  float softness;
  const Viewpoint* lamps;
  const Word* fragments;
};

// The same worlds and objects at an earlier moment.
struct FlowView {
  const Viewpoint* worlds;
  const Object* objects;
  float* pixels;  // x, y
};

// A stereo depth camera.
struct Stereo {
  float baseline;           // m between its imagers
  float focal;              // in its own pixels
  float error;              // the deviation of a disparity, in those
  float nearest, farthest;  // m
  float steepest;           // the tangent of the slant at which matching fails
};

struct CloudView {
  int size;  // points per world
  Word seed;
  int* in_row;      // cloth pixels
  int* before_row;  // their exclusive sums, and the total
  float* points;
  int* counts;
};

// Key points are sorted into this many tiles along each side of an image.
inline constexpr int kTiles = 32;

struct KeyPointView {
  int size;  // per world
  const int* vertices;
  int* tiles;  // -1 for a point that is known to be hidden
  Groups by_tile;
  float* positions;
  float* pixels;
  float* depth;
  std::uint8_t* visible;
};

inline constexpr int kWordBits = 64;
inline constexpr int kCoverBins = 512;
inline constexpr int kCoverRows = 512;
inline constexpr int kCoverColumns = 1024;

// One axis of a world's cover. Bins with no cloth are left out of the cells, so cloths far apart lose no accuracy.
struct CoverAxis {
  Word below, above;  // how far the cloth reaches; see encoded()
  Word bins[kCoverBins / kWordBits];
};

// It starts as zeros.
struct Cover {
  CoverAxis x, y;
  int count;
  Word cells[kCoverRows][kCoverColumns / kWordBits];
};

}  // namespace sensing

struct SensorView {
  const sensing::Viewpoint* worlds;
  int object_count;
  const sensing::Object* objects;
  const int* first_vertex;  // per object
  const int* first_facet;   // per object. A facet is a triangle, a plane or a round shape
  const sensing::Plane* planes;
  sensing::SeenVertex* vertices;
  Vec3f* normals;  // in the camera's frame; zero at a crease
  const sensing::Paint* paints;
  sensing::ImageView image;
  sensing::ShadowView shadows;
  sensing::FlowView flow;
  sensing::Stereo stereo;
  const sensing::Word* seeds;  // per world
  sensing::CloudView cloud;
  sensing::KeyPointView keys;
  sensing::Cover* covers;
  float* areas;
};

}  // namespace sateen
