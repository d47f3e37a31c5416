"""Tells the engine where things lie in the MuJoCo that is loaded, whichever release that is."""

import ctypes
import functools
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from mujoco.introspect import ast_nodes, structs

from sateen import _native
from sateen._native import Error

STATE = mujoco.mjtState.mjSTATE_INTEGRATION

_SYMBOLS = (
    *("mj_step", "mj_kinematics", "mj_comPos", "mj_fwdPosition", "mj_fwdVelocity", "mj_fwdActuation", "mj_mulM"),
    *("mj_mulJacTVec", "mj_copyData", "mj_integratePos", "mj_getState", "mju_mat2Quat", "mju_user_error"),
)
_ARRAYS = {
    "int32": (
        *("body_parentid", "body_rootid", "body_treeid", "body_dofadr", "body_dofnum"),
        *("geom_bodyid", "dof_jntid", "dof_treeid", "actuator_biastype"),
    ),
    "float64": (
        *("body_pos", "body_quat", "geom_pos", "geom_quat"),
        *("jnt_stiffness", "dof_damping", "actuator_biasprm", "actuator_forcerange"),
    ),
    "uint8 bool": ("actuator_forcelimited",),
}
_NUMBERS = {
    "int": ctypes.c_int,
    "float": ctypes.c_float,
    "mjtNum": ctypes.c_double,
    **dict.fromkeys(("mjtByte", "mjtBool"), ctypes.c_uint8),
    **dict.fromkeys(("mjtSize", "uint64_t"), ctypes.c_uint64),
    **dict.fromkeys(("size_t", "uintptr_t"), ctypes.c_size_t),
}


def _unknown(what: str) -> Error:
    return Error(f"MuJoCo {mujoco.__version__} has {what} in a form that Sateen does not know: install an earlier one")


def _c_type(declared: Any) -> Any:
    if isinstance(declared, ast_nodes.PointerType):
        return ctypes.c_void_p
    if isinstance(declared, ast_nodes.ArrayType):
        return _c_type(declared.inner_type) * int(np.prod(declared.extents))
    name = getattr(declared, "name", None)
    if name not in _NUMBERS and name not in structs.STRUCTS:
        raise _unknown(str(declared))
    return _NUMBERS.get(name or "") or _struct(name)


@functools.cache
def _struct(name: str) -> Any:
    fields = [(field.name, _c_type(field.type)) for field in structs.STRUCTS[name].fields]
    return type(name, (ctypes.Structure,), {"_fields_": fields})


@functools.cache
def _offsets() -> dict[str, int]:
    """From MuJoCo's own description of its structs, checked on a ball that lies on a floor."""
    data, contact = _struct("mjData"), _struct("mjContact")
    ball = '<geom type="plane" size="1 1 1"/><body><freejoint/><geom size="1"/></body>'
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{ball}</worldbody></mujoco>")
    sample = mujoco.MjData(model)
    mujoco.mj_forward(model, sample)
    read = data.from_address(sample._address)
    if (read.ncon, read.qpos, read.efc_KBIP) != (1, sample.qpos.ctypes.data, sample.efc_KBIP.ctypes.data):
        raise _unknown("mjData")
    if list(contact.from_address(read.contact).geom) != [0, 1]:
        raise _unknown("mjContact")
    offsets = {name: getattr(data, name).offset for name, _ in data._fields_}
    parts = {"geom": contact.geom.offset, "pos": contact.pos.offset, "size": ctypes.sizeof(contact)}
    return offsets | {f"contact.{name}": offset for name, offset in parts.items()}


@functools.cache
def _symbols() -> dict[str, int]:
    library = ctypes.CDLL(str(Path(mujoco._functions.__file__)))
    return {name: ctypes.addressof(ctypes.c_char.in_dll(library, name)) for name in _SYMBOLS}


class Binding:
    """It must outlive all that uses `core`."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        count = len(model.actuator_biastype)
        # Later releases have actuators with several outputs, which count as plain forces.
        single = getattr(model, "actuator_outnum", np.ones(count)) == 1
        self._outputs = np.where(single, getattr(model, "actuator_outadr", np.arange(count)), -1).astype(np.int32)
        table = {name: getattr(model, name) for name in ("nq", "nv", "nu", "nbody", "ngeom")} | {
            "model": model._address,
            "nactuator": count,
            "state_parts": int(STATE),
            "state_size": mujoco.mj_stateSize(model, STATE),
            "mjBIAS_AFFINE": int(mujoco.mjtBias.mjBIAS_AFFINE),
            "mjNBIAS": mujoco.mjNBIAS,
            "actuator_output": self._outputs.ctypes.data,
        }
        for kinds, names in _ARRAYS.items():
            for name in names:
                if getattr(model, name).dtype.name not in kinds.split():
                    raise _unknown(name)
                table[name] = getattr(model, name).ctypes.data
        self.core = _native.Mujoco(_symbols(), table, _offsets(), model.opt.timestep)
