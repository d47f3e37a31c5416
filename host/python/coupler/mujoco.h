// The MuJoCo that Python has loaded. Its structs change from release to release, so nothing here is built against its
// headers: the package gives the addresses of functions and of the model's arrays, and the offsets in mjData.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace sateen::mujoco {

// By MuJoCo's names.
using Table = std::map<std::string, std::uintptr_t>;

// Calls work(context), and throws Error if MuJoCo reports one. Only an ErrorTrap makes it report them there.
void run_guarded(void (*work)(const void*), const void* context);

// A function of MuJoCo's. No exception may pass through its frames, which have an unwinder of their own.
template <class... Arguments>
class Guarded {
 public:
  explicit Guarded(std::uintptr_t address) : function_(std::bit_cast<void (*)(Arguments...)>(address)) {}

  void operator()(Arguments... arguments) const {
    const auto call = [&] { function_(arguments...); };
    run_guarded([](const void* context) { (*static_cast<decltype(&call)>(context))(); }, &call);
  }

 private:
  void (*function_)(Arguments...);
};

struct Library {
  explicit Library(const Table& addresses);

  using ErrorHandler = void (*)(const char* message);

  // Each but the last two takes the model first.
  Guarded<const void*, void*> step, kinematics, com_pos, fwd_position, fwd_velocity, fwd_actuation;
  Guarded<const void*, const void*, double*, const double*> mul_m, mul_jac_t;
  Guarded<const void*, double*, const double*, double> integrate_pos;
  Guarded<const void*, const void*, double*, int> get_state;
  Guarded<void*, const void*, const void*> copy_data;
  Guarded<double*, const double*> mat_to_quat;
  ErrorHandler* user_error;
};

// While one lives, an error in MuJoCo throws, and does not end the process.
class ErrorTrap {
 public:
  explicit ErrorTrap(const Library& library);
  ErrorTrap(const ErrorTrap&) = delete;
  ErrorTrap& operator=(const ErrorTrap&) = delete;
  ~ErrorTrap();

 private:
  Library::ErrorHandler* slot_;
};

// Edits to the arrays show at once.
struct Model {
  explicit Model(const Table& table);

  const void* address;
  int nq, nv, nu, nbody, ngeom, nactuator;
  int state_parts, state_size;  // of all that a step depends on
  int affine_bias, bias_width;
  const int *body_parentid, *body_rootid, *body_treeid, *body_dofadr, *body_dofnum;
  const int *geom_bodyid, *dof_jntid, *dof_treeid, *actuator_biastype;
  const int* actuator_output;  // its row of forces and moments; -1 if it has several
  const double *body_pos, *body_quat, *geom_pos, *geom_quat;
  const double *jnt_stiffness, *dof_damping, *actuator_biasprm, *actuator_forcerange;
  const std::uint8_t* actuator_forcelimited;
};

// Reads a field of a struct whose layout is known only at run time.
template <class T>
class Field {
 public:
  Field(const Table& offsets, const std::string& name) : offset_(offsets.at(name)) {}

  T operator()(const void* record) const {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(record) + offset_, sizeof value);
    return value;
  }

 private:
  std::size_t offset_;
};

struct Contact {
  std::array<int, 2> geoms;
  std::array<double, 3> position;
};

struct Fields {
  explicit Fields(const Table& offsets);

  [[nodiscard]] std::vector<Contact> contacts(const void* data) const;

  Field<double*> qpos, qvel, ctrl, xfrc_applied;
  Field<const double*> xipos, geom_xpos, geom_xmat, subtree_com, cdof;
  Field<const double*> actuator_force, actuator_moment, efc_d, efc_kbip;
  Field<const int*> moment_rownnz, moment_rowadr, moment_colind;
  Field<int> ncon, ne, nefc;

 private:
  Field<const char*> contact_;
  Field<std::array<int, 2>> contact_geoms_;
  Field<std::array<double, 3>> contact_position_;
  std::size_t contact_size_;
};

struct Mujoco {
  Library call;
  Model model;
  Fields data;
  double timestep;  // s
};

}  // namespace sateen::mujoco
