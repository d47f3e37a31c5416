"""Newton's cloth solvers. docs/peers.md derives the mapping of the fabric.

Options of VBD: `gap`, the search distance beyond the thickness, in m; `detections` of self-contact in a substep, 1 or
2; `contact`, its stiffness in N/m. Option of Style3D: `linear`, the conjugate gradient steps in an iteration.
"""

from collections import Counter
from pathlib import Path
from typing import Any

import newton
import numpy as np
import warp as wp
from newton import solvers

from examples.mesh import Floats
from peers.problem import Problem
from peers.setting import Setting

CONTACT_STIFFNESS = 1e3  # N/m, as in Newton's own twist example
CONTACT_DAMPING = 1e-4  # s, likewise


@wp.kernel
def _drag(rate: float, mass: wp.array[float], velocity: wp.array[wp.vec3], force: wp.array[wp.vec3]) -> None:
    vertex = wp.tid()
    force[vertex] = -rate * mass[vertex] * velocity[vertex]


@wp.kernel
def _aim_pins(
    pinned: wp.array[int], path: wp.array2d[wp.vec3], steps: wp.array[int], target: wp.array[wp.vec3]
) -> None:
    pin = wp.tid()
    target[pinned[pin]] = path[steps[pin], pin]
    steps[pin] = steps[pin] + 1


def _add_springs(builder: Any, problem: Problem) -> None:
    """An edge along a yarn has half the stretch stiffness for each of its triangles, and a diagonal has the shear."""
    corners = problem.mesh.triangles.tolist()
    edges = Counter(tuple(sorted((triangle[i], triangle[i - 1]))) for triangle in corners for i in range(3))
    for (a, b), triangles in edges.items():
        diagonal = np.linalg.norm(problem.mesh.points[a] - problem.mesh.points[b]) > 1.2 * problem.spacing()
        stiffness = triangles * (problem.fabric.shear if diagonal else problem.fabric.stretch / 2)
        builder.add_spring(a, b, ke=stiffness, kd=stiffness * problem.fabric.damping, control=0.0)


def _add_cloth(builder: Any, problem: Problem, method: str) -> None:
    fabric = problem.fabric
    sheet = {
        "pos": wp.vec3(),
        "rot": wp.quat_identity(),
        "scale": 1.0,
        "vel": wp.vec3(),
        "vertices": problem.mesh.points.tolist(),
        "indices": problem.mesh.triangles.ravel().tolist(),
        "density": fabric.density,
        "particle_radius": fabric.thickness / 2,
    }
    if method == "Style3D":
        solvers.SolverStyle3D.register_custom_attributes(builder)
        solvers.style3d.add_cloth_mesh(
            builder,
            **sheet,
            panel_verts=problem.pattern().tolist(),
            tri_aniso_ke=wp.vec3(fabric.stretch, fabric.stretch, fabric.shear),
            edge_aniso_ke=wp.vec3(fabric.bending / 3),
        )
        return
    mu = fabric.stretch / 2
    hinge = fabric.bending if method == "XPBD" else fabric.bending / problem.spacing()
    builder.add_cloth_mesh(
        **sheet,
        tri_ke=mu,
        tri_ka=0.0 if method == "VBD" else mu,  # VBD adds mu itself
        tri_kd=fabric.damping * mu / 2,
        edge_ke=hinge,
        edge_kd=fabric.damping * hinge,
    )
    if method == "XPBD":
        _add_springs(builder, problem)


def _add_colliders(builder: Any, problem: Problem, stiffness: float) -> None:
    for collider in problem.colliders:
        surface = newton.ModelBuilder.ShapeConfig(ke=stiffness, kd=CONTACT_DAMPING * stiffness, mu=collider["friction"])
        if collider["shape"] == "plane":
            builder.add_ground_plane(height=collider["translate"][1], cfg=surface)
        elif problem.body is not None:
            builder.add_shape_mesh(
                -1, mesh=newton.Mesh(problem.body.points, problem.body.triangles.ravel()), cfg=surface
            )
        else:
            place = wp.transform(collider["translate"], wp.quat_identity())
            builder.add_shape_sphere(-1, xform=place, radius=collider["radius"], cfg=surface)


def _model(problem: Problem, setting: Setting) -> Any:
    builder = newton.ModelBuilder(up_axis=newton.Axis.Y, gravity=tuple(problem.gravity))
    stiffness = setting.options.get("contact", CONTACT_STIFFNESS)
    _add_cloth(builder, problem, setting.method)
    _add_colliders(builder, problem, stiffness)
    for vertex in problem.pinned():
        if problem.pins_move():
            builder.particle_flags[vertex] |= newton.ParticleFlags.KINEMATIC
        else:
            builder.particle_flags[vertex] &= ~newton.ParticleFlags.ACTIVE
            builder.particle_mass[vertex] = 0.0
    if setting.method == "VBD":
        builder.color()
    model = builder.finalize()
    model.soft_contact_ke, model.soft_contact_kd = stiffness, CONTACT_DAMPING * stiffness
    model.soft_contact_mu = problem.fabric.friction
    if not problem.self_contact:
        # Or XPBD and the semi-implicit solver would search for touching particles.
        model.particle_grid, model.particle_max_radius = None, 0.0
    return model


def _vbd(model: Any, problem: Problem, setting: Setting) -> Any:
    if not problem.self_contact:
        return solvers.SolverVBD(model, iterations=setting.iterations)
    when = solvers.SolverBase.CollisionFrequencyType
    schedule = when.PRE_INIT if setting.options.get("detections", 1) == 1 else when.PRE_POST_INIT
    return solvers.SolverVBD(
        model,
        iterations=setting.iterations,
        particle_enable_self_contact=True,
        particle_self_contact_margin=problem.fabric.thickness,
        particle_self_contact_gap=setting.options["gap"],
        # The default, 2, leaves out pairs one edge apart, and tight folds then cross there.
        particle_topological_contact_filter_threshold=1,
        # Pairs beyond these are dropped. They are the sizes in Newton's own twist example.
        particle_vertex_contact_buffer_size=64,
        particle_edge_contact_buffer_size=128,
        collision_frequency_type={solvers.SolverBase.CollisionSlot.SOFT_SELF_CONTACT: schedule},
    )


def _solver(model: Any, problem: Problem, setting: Setting) -> Any:
    if setting.method == "VBD":
        return _vbd(model, problem, setting)
    if setting.method == "XPBD":
        return solvers.SolverXPBD(model, iterations=setting.iterations)
    if setting.method == "semi-implicit":
        return solvers.SolverSemiImplicit(model, enable_tri_contact=False)
    config = solvers.SolverStyle3D.Config(iterations=setting.iterations, linear_iterations=setting.options["linear"])
    solver = solvers.SolverStyle3D(model, config=config)
    solver.collision = None
    return solver


class Engine:
    def __init__(self, problem: Problem, setting: Setting, cache: Path, device: str) -> None:
        wp.config.kernel_cache_dir = str(cache / "warp")
        wp.config.enable_backward = False
        wp.set_device(device)
        self._problem, self._setting = problem, setting
        self._model = _model(problem, setting)
        self._pipeline = newton.CollisionPipeline(self._model) if problem.colliders else None
        self._contacts = self._pipeline.contacts() if self._pipeline else None
        self._solver = _solver(self._model, problem, setting)
        self._control = self._model.control()
        self._pins = []
        if problem.pins_move():
            path = wp.array(problem.pin_path(setting.substeps), dtype=wp.vec3)
            self._pins = [wp.array(problem.pinned(), dtype=int), path, wp.zeros(path.shape[1], dtype=int)]
        self._compile()
        self._state, self._spare = self._model.state(), self._model.state()
        self._graph = self._capture()

    def _compile(self) -> None:
        """Kernels are compiled or loaded at their first launch, which must not be timed."""
        self._substep(self._model.state(), self._model.state())
        if self._pins:
            self._pins[-1].zero_()

    def _capture(self) -> Any:
        """A graph leaves Python out of the time. Style3D cannot be captured on the CPU."""
        if self._setting.method == "Style3D" and wp.get_device().is_cpu:
            return None
        with wp.ScopedCapture() as capture:
            self._frame()
        return capture.graph

    def _substep(self, before: Any, after: Any) -> None:
        drag = [self._problem.fabric.drag, self._model.particle_mass, before.particle_qd, before.particle_f]
        wp.launch(_drag, self._model.particle_count, drag)
        if self._pins:
            wp.launch(_aim_pins, len(self._pins[0]), [*self._pins, self._control.particle_target_q])
        if self._pipeline:
            self._pipeline.collide(before, self._contacts)
        seconds = 1 / (self._problem.fps * self._setting.substeps)
        self._solver.step(before, after, self._control, self._contacts, seconds)

    def _frame(self) -> None:
        before, after = self._state, self._spare
        if self._problem.self_contact:
            self._solver.rebuild_bvh(before)
        for _ in range(self._setting.substeps):
            self._substep(before, after)
            before, after = after, before
        if before is not self._state:
            self._state.assign(before)

    def step(self) -> None:
        if self._graph:
            wp.capture_launch(self._graph)
        else:
            self._frame()
        wp.synchronize()

    def positions(self) -> Floats:
        return np.array(self._state.particle_q.numpy(), dtype=np.float64)
