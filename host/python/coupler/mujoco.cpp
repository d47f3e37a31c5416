#include "host/python/coupler/mujoco.h"

#include <csetjmp>
#include <exception>
#include <mutex>

#include "sateen/error.h"

namespace sateen::mujoco {
namespace {

// Becomes whatever pointer it is given to.
struct Address {
  std::uintptr_t value;

  template <class T>
  operator T*() const {
    return std::bit_cast<T*>(value);
  }
};

Address at(const Table& table, const char* name) { return {table.at(name)}; }
int count(const Table& table, const char* name) { return static_cast<int>(table.at(name)); }

// MuJoCo has one handler for the process, and couplings may step side by side.
struct Traps {
  std::mutex mutex;
  int open = 0;
  Library::ErrorHandler replaced = nullptr;
};

Traps& traps() {
  static Traps all;
  return all;
}

// Of this thread.
struct Escape {
  std::jmp_buf* target = nullptr;
  std::string message;
};

Escape& escape() {
  thread_local Escape own;
  return own;
}

// MuJoCo's handlers must not return.
[[noreturn]] void on_error(const char* message) {
  if (escape().target == nullptr) std::terminate();
  escape().message = message;
  std::longjmp(*escape().target, 1);  // NOLINT(modernize-avoid-setjmp-longjmp): as MuJoCo's own bindings do
}

}  // namespace

void run_guarded(void (*work)(const void*), const void* context) {
  std::jmp_buf target;
  escape().target = &target;
  if (setjmp(target) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
    escape().target = nullptr;
    throw Error("MuJoCo failed: " + escape().message);
  }
  work(context);
  escape().target = nullptr;
}

Library::Library(const Table& addresses)
    : step(addresses.at("mj_step")),
      kinematics(addresses.at("mj_kinematics")),
      com_pos(addresses.at("mj_comPos")),
      fwd_position(addresses.at("mj_fwdPosition")),
      fwd_velocity(addresses.at("mj_fwdVelocity")),
      fwd_actuation(addresses.at("mj_fwdActuation")),
      mul_m(addresses.at("mj_mulM")),
      mul_jac_t(addresses.at("mj_mulJacTVec")),
      integrate_pos(addresses.at("mj_integratePos")),
      get_state(addresses.at("mj_getState")),
      copy_data(addresses.at("mj_copyData")),
      mat_to_quat(addresses.at("mju_mat2Quat")),
      user_error(at(addresses, "mju_user_error")) {}

ErrorTrap::ErrorTrap(const Library& library) : slot_(library.user_error) {
  const std::scoped_lock lock(traps().mutex);
  if (traps().open++ > 0) return;
  traps().replaced = *slot_;
  *slot_ = on_error;
}

ErrorTrap::~ErrorTrap() {
  const std::scoped_lock lock(traps().mutex);
  if (--traps().open == 0) *slot_ = traps().replaced;
}

Model::Model(const Table& table)
    : address(at(table, "model")),
      nq(count(table, "nq")),
      nv(count(table, "nv")),
      nu(count(table, "nu")),
      nbody(count(table, "nbody")),
      ngeom(count(table, "ngeom")),
      nactuator(count(table, "nactuator")),
      state_parts(count(table, "state_parts")),
      state_size(count(table, "state_size")),
      affine_bias(count(table, "mjBIAS_AFFINE")),
      bias_width(count(table, "mjNBIAS")),
      body_parentid(at(table, "body_parentid")),
      body_rootid(at(table, "body_rootid")),
      body_treeid(at(table, "body_treeid")),
      body_dofadr(at(table, "body_dofadr")),
      body_dofnum(at(table, "body_dofnum")),
      geom_bodyid(at(table, "geom_bodyid")),
      dof_jntid(at(table, "dof_jntid")),
      dof_treeid(at(table, "dof_treeid")),
      actuator_biastype(at(table, "actuator_biastype")),
      actuator_output(at(table, "actuator_output")),
      body_pos(at(table, "body_pos")),
      body_quat(at(table, "body_quat")),
      geom_pos(at(table, "geom_pos")),
      geom_quat(at(table, "geom_quat")),
      jnt_stiffness(at(table, "jnt_stiffness")),
      dof_damping(at(table, "dof_damping")),
      actuator_biasprm(at(table, "actuator_biasprm")),
      actuator_forcerange(at(table, "actuator_forcerange")),
      actuator_forcelimited(at(table, "actuator_forcelimited")) {}

Fields::Fields(const Table& offsets)
    : qpos(offsets, "qpos"),
      qvel(offsets, "qvel"),
      ctrl(offsets, "ctrl"),
      xfrc_applied(offsets, "xfrc_applied"),
      xipos(offsets, "xipos"),
      geom_xpos(offsets, "geom_xpos"),
      geom_xmat(offsets, "geom_xmat"),
      subtree_com(offsets, "subtree_com"),
      cdof(offsets, "cdof"),
      actuator_force(offsets, "actuator_force"),
      actuator_moment(offsets, "actuator_moment"),
      efc_d(offsets, "efc_D"),
      efc_kbip(offsets, "efc_KBIP"),
      moment_rownnz(offsets, "moment_rownnz"),
      moment_rowadr(offsets, "moment_rowadr"),
      moment_colind(offsets, "moment_colind"),
      ncon(offsets, "ncon"),
      ne(offsets, "ne"),
      nefc(offsets, "nefc"),
      contact_(offsets, "contact"),
      contact_geoms_(offsets, "contact.geom"),
      contact_position_(offsets, "contact.pos"),
      contact_size_(offsets.at("contact.size")) {}

std::vector<Contact> Fields::contacts(const void* data) const {
  std::vector<Contact> all(ncon(data));
  for (std::size_t k = 0; k < all.size(); ++k) {
    const char* record = contact_(data) + k * contact_size_;
    all[k] = {contact_geoms_(record), contact_position_(record)};
  }
  return all;
}

}  // namespace sateen::mujoco
