"""Times a robot that folds a towel: the coupling's share, many worlds, and the same scene in MuJoCo's own flex cloth.

Usage: robots.py [--robot FILE] [--episodes N] [--flex METHOD:STEP ...] [--parts coupling worlds flex]

All is on one core. Times are the processor's, except for the coupling's share, which needs an idle core.
"""

import argparse
import time

import mujoco
import numpy as np

import sateen
from examples.mesh import Floats, Mesh
from peers.mujoco_engine import cloth_alone
from peers.problem import Fabric, Problem
from sateen import robots
from sateen.robots._arms import Arms
from sateen.robots._workcell import compiled, workcell_spec
from sateen.tasks import ClothEnv, Cloths, ClothVectorEnv, Expert
from sateen.tasks._arm_rig import FRAME_RATE, ArmRig
from sateen.tasks._expert import Script

FIRST_SEED = 1000  # none of those on which the expert was tuned
GRACE = 15  # steps after the expert's end
IMPEDANCE = 0.999  # of flex's contacts; at 0.95 and at 0.9999 the towel is dropped
RISEN, BESIDE = 0.008, 0.03  # m above the table, and from a tool


def _environment(robot: str, worlds: int) -> tuple[ClothVectorEnv, ArmRig]:
    envs = ClothVectorEnv("fold_towel", worlds, robot=robot, device="cpu", threads=1)
    assert isinstance(envs._rig, ArmRig)
    return envs, envs._rig


def _spent(rig: ArmRig) -> Floats:
    return np.array([*rig.coupling._core.seconds(), time.perf_counter(), time.process_time()])


def _steps(robot: str, worlds: int, steps: int) -> Floats:
    """Seconds for a world and step. By the clock: the cloth's, the coupling's and all. Then all, by the processor."""
    envs, rig = _environment(robot, worlds)
    # Each seed comes equally often in any number of worlds.
    observation, expert = envs.reset(seed=[FIRST_SEED + world % 8 for world in range(worlds)])[0], Expert(envs)
    before = _spent(rig)
    for _ in range(steps):
        observation = envs.step(expert(observation))[0]
    return (_spent(rig) - before) / worlds / steps


def coupling(options: argparse.Namespace) -> None:
    cloth, rest, whole, _ = _steps(options.robot, 8, 40)
    print(f"coupling, with both passes of MuJoCo: {rest / cloth:.1%} of the cloth's {1e3 * cloth:.1f} ms a step")
    print(f"expert, observations and success: {(whole - cloth - rest) / cloth:.1%} of it")


def worlds(options: argparse.Namespace) -> None:
    few, many, again = (_steps(options.robot, count, 25)[3] for count in (8, 64, 8))
    print(f"a world among 64 costs {2 * many / (few + again):.3f} times one among 8")


def _in_sateen(env: ClothEnv, seed: int) -> tuple[bool, float]:
    start, expert, idle = time.process_time(), Expert(env), 0
    observation = env.reset(seed=seed)[0]
    while idle < GRACE:
        observation, _, succeeded, truncated, _ = env.step(expert(observation))
        idle = GRACE if succeeded or truncated else idle + expert._scripts.ended[0]
    return succeeded, time.process_time() - start


def _flex_twin(env: ClothEnv, method: str, timestep: float) -> tuple[Arms, mujoco.MjModel]:
    """With the fabric, the table's friction and the start that the environment has drawn."""
    keys, item = env.sim.fabric(), env.task.item
    values = {name: float(np.mean(keys[name])) for name in Fabric.__dataclass_fields__}
    # A problem's cloth lies with y up.
    mesh = Mesh(item.flat[:, [0, 2, 1]] * (1, 0, -1), item.triangles.astype(np.int64))
    problem = Problem(mesh, Fabric(**values), [], [], np.zeros(3), FRAME_RATE, 0, self_contact=True)
    spec, robot = workcell_spec(robots.read(env.task.settings.robot), (), 1 / FRAME_RATE)
    points = sateen.to_numpy(env.sim.positions).astype(np.float64)
    cloth = mujoco.MjSpec.from_string(cloth_alone(problem, method))
    for body, point in zip(cloth.worldbody.bodies, points, strict=True):
        body.pos = point
    spec.attach(cloth, prefix="cloth_", frame=spec.worldbody.add_frame())
    spec.option.timestep, spec.memory = timestep, 1 << 30
    spec.option.integrator, spec.option.solver = mujoco.mjtIntegrator.mjINT_DISCRETE, mujoco.mjtSolver.mjSOL_CG
    spec.option.tolerance = 1e-5
    cell = compiled(spec, robot)
    assert isinstance(env._rig, ArmRig)
    cell.model.geom_friction[cell.table, 0] = env._rig.table_frictions[0]
    # A vertex weighs so little that it slips through MuJoCo's usual soft contacts, and out of every pinch.
    cell.model.flex_solref[:] = cell.model.geom_solref[:] = (2 * timestep, 1)
    cell.model.flex_solimp[:, :2] = cell.model.geom_solimp[:, :2] = IMPEDANCE
    return Arms(cell, 1), cell.model


def _flex_grips(points: Floats, tools: Floats) -> list[robots.Grip]:
    """The expert asks after it has lifted a pinch, so a gripper holds if the cloth beside it has risen."""
    risen = points[points[:, 2] > RISEN]
    holds = [(np.linalg.norm(risen - tool[:3], axis=1) < BESIDE).any() for tool in tools]
    return [robots.Grip((0,) if held else ()) for held in holds]


def _in_flex(env: ClothEnv, seed: int, method: str, timestep: float) -> tuple[bool, float]:
    """Only MuJoCo's steps are timed, and it succeeds if it ends folded."""
    env.reset(seed=seed)
    (arms, model), task = _flex_twin(env, method, timestep), env.task
    data, script, seconds, idle = arms.datas[0], Script(task, arms, 0), 0.0, 0
    steps = round(1 / (task.settings.fps * timestep))
    for _ in range(task.steps):
        points = data.flexvert_xpos - env._rig.origin
        is_folded = bool(task.success(Cloths([points[None]], lambda: np.ones(1)))[1][0])
        idle += script.has_ended
        if idle > GRACE or (idle and is_folded) or data.warning.number.any():
            break
        action = script.action([points], _flex_grips(points, arms.tools(0)))
        controls = np.linspace(data.ctrl, arms.controls(0, action), steps + 1)
        start = time.process_time()
        for data.ctrl[:] in controls[1:]:
            mujoco.mj_step(model, data)
        seconds += time.process_time() - start
        mujoco.mj_kinematics(model, data)
    return is_folded, seconds


def flex(options: argparse.Namespace) -> None:
    env = ClothEnv("fold_towel", robot=options.robot, device="cpu", threads=1)
    mujoco.set_mju_user_warning(lambda _: None)  # a warning ends its episode, and needs no log file
    seeds = range(FIRST_SEED, FIRST_SEED + options.episodes)
    for name in ["Sateen", *options.flex]:
        method, _, step = name.partition(":")
        runs = [_in_flex(env, seed, method, float(step)) if step else _in_sateen(env, seed) for seed in seeds]
        successes, seconds = np.sum(runs, axis=0)
        rate = f"{successes / seconds:.4f} successes a second"
        print(f"{name}: {successes:.0f} of {len(runs)} folded, {seconds / len(runs):.1f} s each, {rate}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (coupling, worlds, flex)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--robot", default="duo")
    parser.add_argument("--episodes", type=int, default=5)
    parser.add_argument("--flex", nargs="*", default=["flex:0.005"], metavar="METHOD:STEP", help="flex, edges or ipc")
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
