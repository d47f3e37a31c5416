import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_allclose, assert_array_equal

import sateen
from sateen.tasks import FoldingPolicy

SEEING = {"observe": ["image", "depth", "point_cloud"], "image_size": (32, 24), "cloud_points": 20}
IDLE = np.zeros(8)


def make(task, towel, **settings):
    return gymnasium.make(f"Sateen/{task}-v0", **towel | settings)


def idle(env, steps):
    """The last step's reward, end and info."""
    for _ in range(steps):
        _, reward, terminated, _, info = env.step(IDLE)
    return reward, terminated, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", ["Flatten", "Fold", "Hang"])
def test_an_environment_passes_the_checker(task, towel):
    env = make(task, towel, render_mode="rgb_array", **SEEING)
    check_env(env.unwrapped)
    observation, info = env.reset(seed=0)
    assert observation["image"].shape == (24, 32, 3)
    assert info["progress"] < 0.8


def test_a_seed_sets_fabric_pose_and_colours(towel):
    def start(env, seed):
        observation = env.reset(seed=seed)[0]
        return env.unwrapped.sim.fabric()["density"], observation["key_points"][0, 0], observation["image"][0, 0, 0]

    varied, fixed = make("Fold", towel, **SEEING), make("Fold", towel, randomise=[], **SEEING)
    assert all(np.not_equal(start(varied, 1), start(varied, 2)))
    assert start(fixed, 1) == start(fixed, 2)


def test_ranges_for_the_fabric_are_kept(towel):
    env = make("Fold", towel, randomise={"fabric": {"density": (0.5, 0.6)}})
    fabrics = [(env.reset(seed=seed), env.unwrapped.sim.fabric())[1] for seed in range(4)]
    assert len({fabric["density"] for fabric in fabrics}) == 4
    assert all(0.5 <= fabric["density"] <= 0.6 for fabric in fabrics)
    assert len({fabric["friction"] for fabric in fabrics}) == 1
    with pytest.raises(sateen.Error, match="pose"):
        make("Fold", towel, randomise={"pose": (0, 0.1)})


def test_a_partial_reset_marks_its_own_worlds_and_minus_one_is_no_limit(towel):
    envs = gymnasium.make_vec("Sateen/Fold-v0", 2, max_episode_steps=-1, **towel)
    envs.reset(seed=0)
    assert not any(envs.step(np.zeros((2, 8)))[3].any() for _ in range(61))
    assert envs.reset(options={"reset_mask": np.array([False, True])})[1]["_progress"].tolist() == [False, True]


def test_a_goal_must_hold_anew_after_a_restore(towel):
    env = make("Flatten", towel, start="flat")
    env.reset(seed=0)
    state = env.unwrapped.sim.save()
    assert not idle(env, 1)[1]
    env.unwrapped.sim.restore(state)
    assert not idle(env, 1)[1]
    assert idle(env, 1)[1]


def test_a_vector_equals_single_environments_through_its_resets(towel):
    settings = towel | SEEING | {"max_episode_steps": 2}
    together = gymnasium.make_vec("Sateen/Flatten-v0", 2, **settings)
    apart = gymnasium.make_vec("Sateen/Flatten-v0", 2, "sync", **settings)
    assert len(together.unwrapped.sim) == 2
    assert together.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    assert data_equivalence(together.reset(seed=7), apart.reset(seed=7), exact=True)
    together.action_space.seed(0)
    for step in range(6):
        if step == 1:
            resets = [envs.reset(options={"reset_mask": np.array([False, True])})[0] for envs in (together, apart)]
            assert data_equivalence(*resets, exact=True)
        actions = together.action_space.sample()
        result = together.step(actions)
        assert result[0] in together.observation_space
        assert data_equivalence(result, apart.step(actions), exact=True)


def test_the_scripted_policy_folds(towel):
    env = make("Fold", towel, mesh=None)
    policy = FoldingPolicy(env)
    observation, info = env.reset(seed=3)
    assert info["progress"] == pytest.approx(0, abs=1e-3)
    terminated = truncated = False
    while not (terminated or truncated):
        observation, _, terminated, truncated, info = env.step(policy(observation))
    assert terminated and info["is_success"]
    corners = observation["key_points"]
    assert np.linalg.norm(corners[[0, 1]] - corners[[3, 2]], axis=1).max() < 0.02


def test_flattening_scores_the_covered_share(towel):
    crumpled, flat = make("Flatten", towel), make("Flatten", towel, start="flat")
    for env in (crumpled, flat):
        env.reset(seed=0)
    reward, terminated, info = idle(crumpled, 2)
    assert not terminated and reward == info["progress"] - 1 < -0.2
    reward, terminated, _ = idle(flat, 2)
    assert terminated and reward > -0.02


@pytest.mark.parametrize(("middle", "hangs"), [(0.3, True), (0.6, False)])
def test_a_cloth_dropped_across_the_rail_hangs_and_one_beside_it_does_not(towel, middle, hangs):
    env = make("Hang", towel, randomise=[])
    env.reset(seed=0)
    sim = env.unwrapped.sim
    sim.set_positions(sim.positions + np.array([0, middle, 0.26]))
    _, terminated, info = idle(env, 10)
    assert terminated == hangs
    assert (info["progress"] > 0.8) == hangs


def test_pickers_neither_tear_the_cloth_nor_bury_it(towel):
    env = make("Fold", towel, randomise=[])
    policy, observation = FoldingPolicy(env), env.reset(seed=0)[0]
    while not observation["holding"].all():
        observation = env.step(policy(observation))[0]
    for _ in range(4):
        observation = env.step([-1, 0, -1, 1, 1, 0, -1, 1])[0]
    assert np.linalg.norm(observation["key_points"][0] - observation["key_points"][1]) < 0.2 * 1.15
    assert env.unwrapped.sim.positions[:, 2].min() > 0


def test_any_mesh_is_laid_down_at_its_size(towel):
    points, triangles = towel["mesh"]
    tilt = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
    mesh = (np.vstack([100 * points @ tilt + 7, [1e3, 0, 0]]), triangles)
    with pytest.raises(sateen.Error, match="give size"):
        make("Fold", towel, mesh=mesh)
    env = make("Fold", towel, mesh=mesh, size=0.6, randomise=[])
    corners = env.reset()[0]["key_points"][:4]
    assert_allclose(corners, [[-0.2, -0.3, 0], [0.2, -0.3, 0], [0.2, 0.3, 0], [-0.2, 0.3, 0]], atol=2e-3)


def test_starts_are_kept_by_content_and_made_again_if_damaged(towel, tmp_path, monkeypatch):
    def start(**settings):
        return make("Flatten", towel, cache=tmp_path, **{"crumpled_starts": 1} | settings).reset(seed=0)[0][
            "key_points"
        ]

    def simulate_with_props_only(table, *worlds_and_props):
        return simulate(table, *worlds_and_props) if len(worlds_and_props) == 2 else pytest.fail("simulated")

    first, simulate = start(), sateen.laundry._table.Table.simulate
    [crumpled] = tmp_path.glob("crumpled-*")
    crumpled.write_bytes(crumpled.read_bytes()[:100])
    assert_array_equal(start(), first)
    assert len(list(tmp_path.iterdir())) == 2
    monkeypatch.setattr(sateen.laundry._table.Table, "simulate", simulate_with_props_only)
    assert_array_equal(start(mesh=tuple(part.tolist() for part in towel["mesh"])), first)
    with pytest.raises(pytest.fail.Exception):
        start(fabric="denim")


def test_a_cache_that_cannot_be_written_is_a_warning(towel, tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(UserWarning, match="cache"):
        make("Fold", towel, cache=tmp_path / "file" / "starts")


@pytest.mark.parametrize(
    "settings",
    [{"observe": ["rgb"]}, {"randomise": True}, {"size": -1}, {"key_points": 49}, {"image_size": 64}, {"sise": 1}],
)
def test_a_bad_setting_is_named(towel, settings):
    with pytest.raises((sateen.Error, TypeError), match=next(iter(settings))):
        make("Fold", towel, **settings)


@pytest.mark.parametrize("action", [np.zeros(7), np.full(8, np.nan)])
def test_a_bad_action_is_named_and_takes_no_step(towel, action):
    env = make("Fold", towel).unwrapped
    env.reset(seed=0)
    with pytest.raises(sateen.Error, match="action"):
        env.step(action)
    assert env.sim.time[0] == 0
