"""How some geoms of a model move with its joints, and how forces on them reach those."""

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals
from sateen.mujoco._restraint import SPAN, Restraint
from sateen.mujoco._shapes import own_axes
from sateen.mujoco._surfaces import margins_of


def _joints_moving(model: mujoco.MjModel, body: int) -> Reals:
    """1 for each degree of freedom between the body and the world."""
    moving = np.zeros(model.nv)
    while body:
        moving[model.body_dofadr[body] :][: model.body_dofnum[body]] = 1
        body = model.body_parentid[body]
    return moving


class Linkage:
    """Wrenches and motions are of the geoms' origins, in world axes. `data` must have its kinematics up to date."""

    def __init__(self, model: mujoco.MjModel, geoms: Indices) -> None:
        self.model = model
        self.geoms = geoms
        self._bodies = model.geom_bodyid[geoms]
        self.read_shapes()
        self._moving = np.array([_joints_moving(model, body) for body in self._bodies])
        trees = model.body_treeid[self._bodies]
        # A tree's degrees of freedom become the modes that all its geoms share.
        self._trees = [
            (trees == tree, np.flatnonzero(model.dof_treeid == tree)) for tree in np.unique(trees[trees >= 0])
        ]
        self.first_modes = np.zeros(len(geoms), dtype=np.int32)
        self.mode_counts = np.zeros(len(geoms), dtype=np.int32)
        first = 0
        for members, joints in self._trees:
            self.first_modes[members], self.mode_counts[members] = first, len(joints)
            first += len(joints)

    def read_shapes(self) -> None:
        self.axes = own_axes(self.model, self.geoms)
        self.margins = margins_of(self.model, self.geoms)
        self._lifts = self.margins * (self.model.geom_type[self.geoms] == int(mujoco.mjtGeom.mjGEOM_PLANE))

    def poses(self, data: mujoco.MjData) -> Reals:
        """(geoms, 7), as colliders."""
        poses = np.empty((len(self.geoms), 7))
        poses[:, :3] = data.geom_xpos[self.geoms] + self._lifts[:, None] * data.geom_xmat[self.geoms, 2::3]
        for pose, rotation in zip(poses, data.geom_xmat[self.geoms].reshape(-1, 3, 3) @ self.axes, strict=True):
            mujoco.mju_mat2Quat(pose[3:], rotation.ravel())
        return poses

    def jacobians(self, data: mujoco.MjData) -> Reals:
        """(geoms, degrees of freedom, 6): the shift and the turn that each makes."""
        arms = data.geom_xpos[self.geoms] - data.subtree_com[self.model.body_rootid[self._bodies]]
        turns = data.cdof[:, :3] * self._moving[:, :, None]
        shifts = data.cdof[:, 3:] * self._moving[:, :, None] + np.cross(turns, arms[:, None])
        return np.concatenate([shifts, turns], axis=2)

    def _masses(self, data: mujoco.MjData) -> Reals:
        masses = np.zeros((self.model.nv, self.model.nv))
        for row, unit in zip(masses, np.eye(self.model.nv), strict=True):
            mujoco.mj_mulM(self.model, data, row, unit)
        return masses

    def freedom(self, data: mujoco.MjData, restraint: Restraint, frame: float) -> Reals:
        """(nv, nv): the share of an acceleration that is left by all that holds the joints over one frame."""
        masses = self._masses(data)
        held = masses + restraint.mass + SPAN * frame * restraint.damping
        return np.asarray(np.linalg.solve(held, masses), dtype=np.float64)

    def modes(self, data: mujoco.MjData, restraint: Restraint) -> Reals:
        """(all mode counts, 7), geom after geom: the same in coordinates of unit mass, each with its own damping."""
        jacobians = np.pad(self.jacobians(data), [(0, 0), (0, 0), (0, 1)])
        mobility = np.linalg.inv(self._masses(data) + restraint.mass)
        for _, joints in self._trees:
            tree = np.ix_(joints, joints)
            unit = np.linalg.cholesky(mobility[tree])
            damping, turn = np.linalg.eigh(unit.T @ restraint.damping[tree] @ unit)
            jacobians[:, joints] = (unit @ turn).T @ jacobians[:, joints]
            jacobians[:, joints, 6] = np.maximum(damping, 0)
        own = np.zeros(jacobians.shape[:2], dtype=bool)
        for members, joints in self._trees:
            own[np.ix_(members, joints)] = True
        return jacobians[own]

    def on_bodies(self, data: mujoco.MjData, wrenches: Reals) -> Reals:
        """In the form of xfrc_applied."""
        about_centres = wrenches.copy()
        about_centres[:, 3:] += np.cross(data.geom_xpos[self.geoms] - data.xipos[self._bodies], wrenches[:, :3])
        applied = np.zeros((self.model.nbody, 6))
        np.add.at(applied, self._bodies, about_centres)
        return applied

    def kick(self, data: mujoco.MjData, restraint: Restraint, impulses: Reals) -> Reals:
        """The change of qvel. One against a constraint would last, as that also takes up the joints' damping."""
        on_joints = np.einsum("gjk,gk->j", self.jacobians(data), impulses)
        return np.asarray(np.linalg.solve(self._masses(data) + restraint.mass, on_joints), dtype=np.float64)
