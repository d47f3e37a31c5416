import numpy as np
import pytest

import sateen

TORUS = {"shape": "torus", "radius": 0.1, "tube_radius": 0.02}


def test_a_torus_bears_a_wide_sheet_and_lets_a_small_one_through():
    wide = {"sheet": {"size": 0.3, "spacing": 0.015}, "translate": [0, 0.022, 0], "fabric": "card"}
    small = {"sheet": {"size": 0.05, "spacing": 0.025}, "translate": [0, 0.022, 0]}
    card = {"density": 0.2, "bending": 0.01, "thickness": 0.001, "drag": 10}
    sim = sateen.Simulation(
        [{"fabrics": {"card": card}, "cloths": [cloth], "colliders": [TORUS]} for cloth in (wide, small)], "cpu"
    )
    sim.step(40)
    borne, fallen = np.split(sim.positions, sim.offsets[1:2])
    assert -sim.collider_wrenches[0, 1] == pytest.approx(0.2 * 0.09 * 9.81, rel=0.01)
    on_the_crest = np.abs(np.hypot(borne[:, 0], borne[:, 2]) - 0.1) < 0.003
    assert borne[on_the_crest, 1] == pytest.approx(0.0205, abs=5e-4)
    assert fallen[:, 1].max() < -1


@pytest.mark.parametrize(
    ("keys", "named"), [({"tube_radius": 0.1}, "tube_radius"), ({"mass": 1}, "mass"), ({"length": 1}, "length")]
)
def test_a_torus_names_what_it_cannot_take(keys, named):
    with pytest.raises(sateen.Error, match=named):
        sateen.Simulation([{"cloths": [{"sheet": {"size": 0.1}}], "colliders": [TORUS | keys]}], "cpu")
