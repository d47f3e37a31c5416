"""Outside readers must find frames.npy in each export."""

import io
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygltflib
import pytest
import trimesh
from PIL import Image
from pxr import Usd, UsdGeom, UsdShade

import sateen
from sateen import usd

FRAMES = 6
DRAPES = Path(__file__).parents[1] / "results/drape"
# Two triangles that share an edge, with a UV seam along it and an unused vertex before them.
SEAMED = """v 0 0 .1\nv 0 0 0\nv .1 0 0\nv 0 .1 0\nv .1 .1 0
vt 0 0\nvt .1 0\nvt 0 .1\nvt .6 0\nvt .6 .1\nvt .5 .1\nf 2/1 3/2 4/3\nf 3/4 5/5 4/6\n"""
CORNERS = np.array([[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0], [0, 0, 0.1]], np.float32)
POSES = np.stack([CORNERS * (1 + frame / 10) for frame in range(FRAMES + 1)])
SCENE = {
    "up": "z",
    "time": {"fps": 30, "frames": FRAMES},
    "cloths": [
        {"name": "sheet", "sheet": {"size": [0.2, 0.2], "spacing": 0.05}, "translate": [0, 0, 0.11]},
        {"name": "2 é", "mesh": "seamed.obj", "translate": [0.5, 0, 0.3], "pins": [{"vertices": [1]}]},
    ],
    "colliders": [
        {"name": "floor", "shape": "plane"},
        {
            "name": "crate",
            "shape": "box",
            "size": [0.1, 0.1, 0.1],
            "translate": [0, 0, 0.05],
            "motion": [{"time": 0}, {"time": 0.2, "rotate": [0, 0, 270], "translate": [0.02, 0, 0]}],
        },
        {"name": "ball", "shape": "sphere", "radius": 0.05, "mass": 1, "translate": [-0.5, 0, 0.5]},
        {
            "name": "body",
            "shape": "mesh",
            "mesh": "body.obj",
            "translate": [0, 1, 0],
            "sequence": {"vertices": "body.npy", "fps": 30},
        },
    ],
}
CLOTHS = {"sheet": slice(0, 25), "2 é": slice(25, 30)}


def command(*words, code=0):
    done = subprocess.run([sys.executable, "-m", "sateen", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    (folder / "seamed.obj").write_text(SEAMED)
    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS)
    (folder / "body.obj").write_text(vertices + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    np.save(folder / "body.npy", POSES)
    (folder / "scene.json").write_text(json.dumps(SCENE))
    command("run", folder / "scene.json", "-o", folder / "out", "--device", "cpu", "--threads", 1)
    return folder / "out"


def edited(result, folder, **arrays):
    """A copy of a result, with arrays replaced or added."""
    shutil.copytree(result, folder)
    report = json.loads((folder / "report.json").read_text())
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
    report["files"] = sorted({*report["files"], *(f"{name}.npy" for name in arrays)})
    (folder / "report.json").write_text(json.dumps(report))
    return folder


@pytest.fixture
def stranded(result, tmp_path):
    """Vertices 30 to 32 and 33 to 34 are strands, and 35 is a particle."""
    frames = np.load(result / "frames.npy")
    more = np.random.default_rng(1).uniform(0, 0.3, (FRAMES + 1, 6, 3)).astype(np.float32)
    frames = np.concatenate([frames, more], axis=1)
    segments = np.array([[30, 31], [31, 32], [33, 34]], np.int32)
    radii = np.concatenate([np.zeros(30), np.full(5, 0.01), [0.03]]).astype(np.float32)
    return edited(result, tmp_path / "stranded", frames=frames, final=frames[-1], segments=segments, radii=radii)


class Glb:
    """Plays a file by the rules of the glTF specification."""

    def __init__(self, file):
        self.gltf = pygltflib.GLTF2().load(file)
        assert struct.unpack("<I", file.read_bytes()[8:12]) == (file.stat().st_size,)

    def view(self, index, kind):
        view = self.gltf.bufferViews[index]
        return np.frombuffer(self.gltf.binary_blob(), kind, view.byteLength // 4, view.byteOffset)

    def array(self, index):
        accessor = self.gltf.accessors[index]
        if accessor.sparse:
            values = np.zeros(accessor.count, np.float32)
            places = self.view(accessor.sparse.indices.bufferView, np.uint32)
            values[places] = self.view(accessor.sparse.values.bufferView, np.float32)
            return values
        kind = {pygltflib.FLOAT: np.float32, pygltflib.UNSIGNED_INT: np.uint32}[accessor.componentType]
        values = self.view(accessor.bufferView, kind).reshape(accessor.count, -1)
        if accessor.min:
            assert [accessor.min, accessor.max] == [values.min(axis=0).tolist(), values.max(axis=0).tolist()]
        return values

    def node(self, name):
        return [node.name for node in self.gltf.nodes].index(name)

    def primitive(self, name):
        return self.gltf.meshes[self.gltf.nodes[self.node(name)].mesh].primitives[0]

    def keys(self, name, path):
        (animation,) = self.gltf.animations
        (channel,) = [c for c in animation.channels if (c.target.node, c.target.path) == (self.node(name), path)]
        sampler = animation.samplers[channel.sampler]
        times = self.array(sampler.input).ravel()
        np.testing.assert_allclose(times, np.arange(len(times)) / 30, rtol=1e-6)
        return self.array(sampler.output).reshape(len(times), -1)

    def played(self, name, attribute="POSITION"):
        primitive = self.primitive(name)
        targets = np.stack([self.array(target[attribute]) for target in primitive.targets])
        base = self.array(getattr(primitive.attributes, attribute))
        return base + np.tensordot(self.keys(name, "weights"), targets, 1)


def test_a_glb_plays_the_frames(result, tmp_path):
    command("export", result, tmp_path / "a.glb")
    glb, frames = Glb(tmp_path / "a.glb"), np.load(result / "frames.npy")
    corners = []
    for name, vertices in CLOTHS.items():
        played = glb.played(name)
        np.testing.assert_allclose(played[:, : vertices.stop - vertices.start], frames[:, vertices], atol=1e-7)
        np.testing.assert_allclose(np.linalg.norm(glb.played(name, "NORMAL"), axis=2), 1, atol=1e-6)
        corners.append(played[:, glb.array(glb.primitive(name).indices).ravel()])
    np.testing.assert_allclose(np.hstack(corners), frames[:, np.load(result / "triangles.npy").ravel()], atol=1e-7)
    np.testing.assert_allclose(glb.played("sheet", "NORMAL")[0], np.tile([0, 0, 1], (25, 1)), atol=1e-6)
    np.testing.assert_allclose(glb.played("body"), POSES + np.array([0, 1, 0]), atol=1e-6)

    poses = np.load(result / "colliders.npy")
    for index, name in [(1, "crate"), (2, "ball")]:
        np.testing.assert_array_equal(glb.keys(name, "translation"), poses[:, index, :3])
        turns = np.roll(glb.keys(name, "rotation"), 1, axis=1)
        np.testing.assert_allclose(np.abs(np.sum(turns * poses[:, index, 3:], axis=1)), 1, atol=1e-6)
        assert np.all(np.sum(turns[1:] * turns[:-1], axis=1) > 0)


def test_trimesh_sees_a_frame_of_a_glb_with_y_up_and_its_seams(result, tmp_path):
    command("export", result, tmp_path / "a.glb", "--frame", 4)
    scene = trimesh.load(tmp_path / "a.glb", process=False)
    placed = {
        name: trimesh.transform_points(mesh.vertices, scene.graph[name][0]) for name, mesh in scene.geometry.items()
    }
    x, y, z = np.load(result / "frames.npy")[4, :25].T
    np.testing.assert_allclose(placed["sheet"], np.column_stack([x, z, -y]), atol=1e-6)
    np.testing.assert_allclose(placed["floor"][:, 1], 0, atol=1e-6)
    assert scene.geometry["crate"].volume == pytest.approx(0.001)
    assert len(scene.geometry["crate"].vertices) == 24

    glb = Glb(tmp_path / "a.glb")
    seamed = glb.primitive("2 é")
    uvs = glb.array(seamed.attributes.TEXCOORD_0)[glb.array(seamed.indices).ravel()]
    np.testing.assert_allclose(uvs, [[0, 1], [0.1, 1], [0, 0.9], [0.6, 1], [0.6, 0.9], [0.5, 0.9]], atol=1e-6)
    assert not glb.gltf.animations


def test_a_long_glb_has_sparse_weights(result, tmp_path):
    frames, poses = (np.tile(np.load(result / name), (150, 1, 1)) for name in ("frames.npy", "colliders.npy"))
    command("export", edited(result, tmp_path / "long", frames=frames, colliders=poses), tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    assert any(accessor.sparse for accessor in glb.gltf.accessors)
    np.testing.assert_allclose(glb.played("sheet"), frames[:, :25], atol=1e-7)


def test_a_glb_over_4_gib_is_refused_before_it_is_written(tmp_path):
    scene = {"time": {"frames": 0}, "cloths": [{"sheet": {"size": [0.99, 0.99]}}], "solver": {"self_contact": "off"}}
    (tmp_path / "wide.json").write_text(json.dumps(scene))
    command("run", tmp_path / "wide.json", "-o", tmp_path / "out", "--device", "cpu")
    rows = 2**32 // (10000 * 24) + 1
    np.lib.format.open_memmap(tmp_path / "out/frames.npy", "w+", np.float32, (rows, 10000, 3))  # a hole on the disk
    np.save(tmp_path / "out/colliders.npy", np.zeros((rows, 0, 7), np.float32))
    assert "4 GiB" in command("export", tmp_path / "out", tmp_path / "a.glb", code=2)
    assert not list(tmp_path.glob("a.glb*"))


def records(file, kind):
    return [line.split()[1:] for line in file.read_text().splitlines() if line.split()[0] == kind]


def test_obj_frames_have_the_very_floats(result, tmp_path):
    (tmp_path / "frame_0099.obj").write_text("# mine\n")
    command("export", result, tmp_path, "--format", "obj")
    shutil.copy(tmp_path / "frame_0000.obj", tmp_path / "frame_0007.obj")
    command("export", result, tmp_path)
    *files, mine = sorted(tmp_path.glob("*.obj"))
    assert mine.name == "frame_0099.obj"
    np.testing.assert_array_equal(np.float32([records(file, "v") for file in files]), np.load(result / "frames.npy"))
    last = trimesh.load(files[-1], process=False, force="mesh")
    np.testing.assert_allclose(last.triangles, np.load(result / "final.npy")[np.load(result / "triangles.npy")], 1e-7)

    assert records(tmp_path / "colliders/still.obj", "g") == [["floor"]]
    moving = np.float32(records(tmp_path / "colliders/frame_0006.obj", "v"))
    np.testing.assert_allclose(moving[:8].mean(axis=0), [0.02, 0, 0.05], atol=1e-6)
    np.testing.assert_allclose(moving[-4:], POSES[6] + np.array([0, 1, 0]), atol=1e-6)
    command("export", result, tmp_path / "last.obj")
    assert (tmp_path / "last.obj").read_text() == files[-1].read_text()


def test_a_drape_has_the_uvs_of_its_pattern_and_not_of_its_rest_shape(tmp_path):
    drape = shutil.copytree(DRAPES / "version_1", tmp_path / "drape")
    (drape / "final.obj").write_text((drape / "final.obj").read_text().replace("vt 0", "vt 1"))
    command("export", drape, tmp_path / "a.obj")
    uvs = np.float64(records(tmp_path / "a.obj", "vt"))
    np.testing.assert_allclose(uvs, np.float64(records(drape / "final.obj", "vt")), atol=1e-7)
    assert uvs.max() > 1


def test_a_long_usd_is_saved_as_it_grows(result, tmp_path, monkeypatch):
    monkeypatch.setattr(usd, "_MOST_UNSAVED", 500)
    usd.export(result, tmp_path / "a.usdc")
    stage = Usd.Stage.Open(str(tmp_path / "a.usdc"))
    sheet = UsdGeom.Mesh.Get(stage, "/sateen/simulated/sheet")
    np.testing.assert_array_equal(samples(sheet), np.load(result / "frames.npy")[:, :25])


def samples(shape):
    return np.array([shape.GetPointsAttr().Get(frame) for frame in range(FRAMES + 1)])


@pytest.mark.parametrize("name", ["a.usd", "a.usda", "a.USDC"])
def test_usd_has_the_very_floats(result, tmp_path, name):
    command("export", result, tmp_path / name)
    assert [file.name for file in tmp_path.iterdir()] == [name]
    stage = Usd.Stage.Open(str((tmp_path / name).rename(tmp_path / name.lower())))
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)
    assert (stage.GetTimeCodesPerSecond(), stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (30, 0, FRAMES)
    sheet, seamed = (UsdGeom.Mesh(prim) for prim in stage.GetPrimAtPath("/sateen/simulated").GetChildren())
    np.testing.assert_array_equal(np.hstack([samples(sheet), samples(seamed)]), np.load(result / "frames.npy"))
    corners = [np.array(mesh.GetFaceVertexIndicesAttr().Get()) + first for mesh, first in [(sheet, 0), (seamed, 25)]]
    np.testing.assert_array_equal(np.concatenate(corners), np.load(result / "triangles.npy").ravel())
    uvs = UsdGeom.PrimvarsAPI(seamed).GetPrimvar("st").ComputeFlattened()
    np.testing.assert_array_equal(uvs, np.float32([[0, 0], [0.1, 0], [0, 0.1], [0.6, 0], [0.6, 0.1], [0.5, 0.1]]))

    body = UsdGeom.Mesh.Get(stage, "/sateen/colliders/body")
    np.testing.assert_allclose(samples(body), POSES + np.array([0, 1, 0]), atol=1e-6)
    crate = UsdGeom.Mesh.Get(stage, "/sateen/colliders/crate").ComputeLocalToWorldTransform(2)
    np.testing.assert_allclose(crate.Transform((1, 0, 0)), [0.02 / 3, 1, 0.05], atol=1e-6)  # a quarter turn


def test_strands_and_particles_reach_every_format(stranded, tmp_path):
    frames = np.load(stranded / "frames.npy")
    for name in ("a.glb", "a.obj", "a.usdc"):
        command("export", stranded, tmp_path / name)
    assert records(tmp_path / "a.obj", "l") == [["31", "32"], ["32", "33"], ["34", "35"]]
    assert records(tmp_path / "a.obj", "p") == [["36"]]

    glb = Glb(tmp_path / "a.glb")
    assert (glb.primitive("strands").mode, glb.primitive("particles").mode) == (pygltflib.LINES, pygltflib.POINTS)
    assert glb.array(glb.primitive("strands").indices).ravel().tolist() == [0, 1, 1, 2, 3, 4]
    np.testing.assert_allclose(np.hstack([glb.played("strands"), glb.played("particles")]), frames[:, 30:], atol=1e-7)

    stage = Usd.Stage.Open(str(tmp_path / "a.usdc"))
    curves = UsdGeom.BasisCurves.Get(stage, "/sateen/simulated/strands")
    points = UsdGeom.Points.Get(stage, "/sateen/simulated/particles")
    assert list(curves.GetCurveVertexCountsAttr().Get()) == [3, 2]
    np.testing.assert_array_equal(np.hstack([samples(curves), samples(points)]), frames[:, 30:])
    np.testing.assert_allclose([*curves.GetWidthsAttr().Get(), *points.GetWidthsAttr().Get()], [0.02] * 5 + [0.06])


def test_a_torn_cloth_has_the_triangles_of_its_result(result, tmp_path):
    frames, triangles = np.load(result / "frames.npy"), np.load(result / "triangles.npy")
    frames = np.concatenate([frames, frames[:, triangles[0]] + 0.25], axis=1)
    triangles[0] = [30, 31, 32]
    torn = edited(result, tmp_path / "torn", frames=frames, final=frames[-1], triangles=triangles)
    command("export", torn, tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    corners = glb.played("sheet")[:, glb.array(glb.primitive("sheet").indices).ravel()]
    np.testing.assert_allclose(corners, frames[:, triangles[:32].ravel()], atol=1e-7)


def test_bad_input_is_named_and_leaves_no_file(result, tmp_path):
    broken = edited(result, tmp_path / "broken", segments=np.array([[0, 30]], np.int32))
    for name in ("a.glb", "a.usda", "frames"):
        assert "holds no result" in command("export", tmp_path, tmp_path / name, code=2)
        assert "from 0 to 6" in command("export", result, tmp_path / name, "--frame", 7, code=2)
        assert "segments.npy" in command("export", broken, tmp_path / name, code=2)
    assert "--size does not apply" in command("export", result, tmp_path / "a.glb", "--size", "8x8", code=2)
    with pytest.raises(sateen.Error, match="cannot write: No such file"):
        usd.export(result, tmp_path / "absent/a.usd")
    with pytest.raises(sateen.Error, match="end the name in"):
        usd.export(result, tmp_path / "a.abc")
    assert [file.name for file in tmp_path.iterdir()] == ["broken"]


# A print of four fields, 12 cm wide and 6 cm high, is on the front of a skirt. Its back is cyan.
FIELDS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
REPEAT = np.array([0.12, 0.06])
CYAN = [0, 255, 255]


@pytest.fixture(scope="module")
def skirt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skirt")
    Image.fromarray(FIELDS.repeat(32, axis=0).repeat(64, axis=1)).save(folder / "print.png")
    looks = ["--look", f"{folder / 'print.png'}@{REPEAT[0]}", "--look", "back=#0ff"]
    options = ["--body", "mannequin", "--device", "cpu", "--threads", 1, "--resolution", 0.025, "--frames"]
    command("drape", DRAPES / "skirt.json", "-o", folder / "out", *options, *looks)
    (folder / "print.png").unlink()  # the result must do without it
    return folder / "out"


def flat_triangles(result):
    corners = [[int(corner.split("/")[1]) - 1 for corner in face] for face in records(result / "final.obj", "f")]
    return np.float64(records(result / "final.obj", "vt"))[corners]


def expected_colours(uvs, on_front):
    """Of points of the flat pattern, and whether each is well inside a field of the print."""
    halves = 2 * (uvs / REPEAT % 1)
    colours = np.where(on_front[:, None], FIELDS[1 - halves[:, 1].astype(int), halves[:, 0].astype(int)], CYAN)
    return colours, (np.abs(halves % 1 - 0.5) < 0.3).all(axis=1)


def assert_dressed(result, colours):
    """Takes the colour at the middle of each triangle."""
    expected, is_clear = expected_colours(flat_triangles(result).mean(axis=1), np.load(result / "look.npy") == 0)
    assert len(np.unique(expected[is_clear], axis=0)) == 5
    np.testing.assert_allclose(colours[is_clear], expected[is_clear], atol=1)


def sampled(file, places):
    """Places count from the top left, and repeat."""
    image = np.asarray(Image.open(file).convert("RGB"))
    x, y = (places % 1 * image.shape[1::-1]).astype(int).T
    return image[y, x]


def assert_atlas(atlas, flat):
    """It is the flat pattern, unturned and at one scale, and no point of the unit square is in two triangles."""
    assert atlas.min() > 0 and atlas.max() < 1
    sides, flat_sides = atlas - atlas[:, :1], flat - flat[:, :1]
    np.testing.assert_allclose(sides, flat_sides * np.linalg.norm(sides) / np.linalg.norm(flat_sides), atol=1e-6)
    points = np.random.default_rng(1).uniform(size=(2000, 1, 2))
    shares = np.einsum("ptk,tkj->ptj", points - atlas[:, 0], np.linalg.inv(sides[:, 1:]))
    cover = ((shares > 0).all(axis=2) & (shares.sum(axis=2) < 1)).sum(axis=1)
    assert cover.max() == 1 and cover.mean() > 0.1


def test_a_glb_has_the_looks_and_the_atlas(skirt, tmp_path):
    command("export", skirt, tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    printed, dyed = glb.gltf.meshes[0].primitives
    assert printed.targets == dyed.targets and all(view.byteOffset % 4 == 0 for view in glb.gltf.bufferViews)
    front, back = (glb.array(primitive.indices).reshape(-1, 3) for primitive in (printed, dyed))
    texture = glb.gltf.materials[printed.material].pbrMetallicRoughness.baseColorTexture
    transform = texture.extensions["KHR_texture_transform"]
    places = glb.array(printed.attributes.TEXCOORD_0)[front].mean(axis=1) * transform["scale"] + transform["offset"]
    view = glb.gltf.bufferViews[glb.gltf.images[glb.gltf.textures[texture.index].source].bufferView]
    file = io.BytesIO(glb.gltf.binary_blob()[view.byteOffset :][: view.byteLength])
    dye = glb.gltf.materials[dyed.material].pbrMetallicRoughness.baseColorFactor[:3]
    assert_dressed(skirt, np.vstack([sampled(file, places), np.tile(dye, (len(back), 1)) * 255]))
    atlas = glb.array(printed.attributes.TEXCOORD_1)[np.vstack([front, back])] * [1, -1] + [0, 1]
    assert_atlas(atlas, flat_triangles(skirt))
    np.testing.assert_allclose(atlas, np.load(skirt / "atlas.npy"), atol=1e-6)


def test_usd_has_the_looks_and_the_atlas(skirt, tmp_path):
    usd.export(skirt, tmp_path / "a.usdc", frame=0)
    stage = Usd.Stage.Open(str(tmp_path / "a.usdc"))
    mesh = stage.GetPrimAtPath("/sateen/simulated/skirt")

    def corners(name):
        return np.array(UsdGeom.PrimvarsAPI(mesh).GetPrimvar(name).ComputeFlattened()).reshape(-1, 3, 2)

    def source(shader, name):
        return UsdShade.Shader(shader.GetInput(name).GetConnectedSource()[0])

    printed, dyed = UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets()
    front, back = (
        UsdShade.MaterialBindingAPI(subset).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
        for subset in (printed, dyed)
    )
    texture = source(front, "diffuseColor")
    transform = source(texture, "st")
    uvs = corners(source(transform, "in").GetInput("varname").Get()).mean(axis=1)
    colours = sampled(texture.GetInput("file").Get().resolvedPath, uvs * transform.GetInput("scale").Get() * [1, -1])
    colours[dyed.GetIndicesAttr().Get()] = np.array(back.GetInput("diffuseColor").Get()) * 255
    assert_dressed(skirt, colours)
    assert_atlas(corners("atlas"), corners("st"))


def test_garmentcode_has_the_looks_baked_on_its_atlas(skirt, tmp_path):
    command("export", skirt, tmp_path, "--format", "garmentcode", "--size", "8x8")
    mesh = trimesh.load(tmp_path / "skirt_sim.ply", process=False)
    atlas = mesh.visual.uv[mesh.faces]
    assert mesh.visual.material.image.size == (2048, 2048)
    assert_dressed(skirt, sampled(tmp_path / "skirt_texture.png", atlas.mean(axis=1) * [1, -1]))
    assert_atlas(atlas, flat_triangles(skirt))


def test_views_project_back_onto_the_mesh_and_its_print(skirt, tmp_path):
    command("export", skirt, tmp_path, "--format", "views", "--views", 3, "--size", "240x320", "--elevation", 15)
    cameras = json.loads((tmp_path / "cameras.json").read_text())
    assert cameras["labels"] == ["nothing", "body", "front", "back"]
    assert [view["azimuth"] for view in cameras["views"]] == [0, 120, 240]
    mesh = trimesh.Trimesh(np.load(skirt / "final.npy"), np.load(skirt / "triangles.npy"), process=False)
    for view in cameras["views"]:
        depth, normals, mask = (np.load(tmp_path / view[layer]) for layer in ("depth", "normals", "mask"))
        assert ((depth > 0) == (mask > 0)).all() and not (mask[[0, -1]].any() or mask[:, [0, -1]].any())
        y, x = np.argwhere(mask > 1)[::12].T
        to_world = np.linalg.inv(view["world_to_camera"])
        rays = np.column_stack([x, y, np.ones(len(x))]) @ np.linalg.inv(view["intrinsics"]).T
        points = trimesh.transform_points(rays * depth[y, x, None], to_world)
        _, distances, faces = trimesh.proximity.closest_point_naive(mesh, points)
        assert distances.max() < 1e-5
        on_front = np.load(skirt / "look.npy")[faces] == 0
        np.testing.assert_array_equal(mask[y, x], np.where(on_front, 2, 3))
        facing = np.sign(np.sum(mesh.face_normals[faces] * (to_world[:3, 3] - points), axis=1))
        assert np.median(facing * np.sum(normals[y, x] * mesh.face_normals[faces], axis=1)) > 0.99

        shares = trimesh.triangles.points_to_barycentric(mesh.triangles[faces], points)
        uvs = np.einsum("pk,pkj->pj", shares, flat_triangles(skirt)[faces])
        expected, is_clear = expected_colours(uvs, on_front)
        seen = np.asarray(Image.open(tmp_path / view["colour"]))[y, x]
        is_alike = ((seen > 0.6 * seen.max(axis=1, keepdims=True)) == (expected > 0)).all(axis=1)
        assert is_alike[is_clear].mean() > 0.9  # but for outlines


def test_views_of_other_garments_on_one_body_line_up(skirt, tmp_path):
    wider = np.load(skirt / "frames.npy") * np.float32([1.4, 0.9, 1.2])
    other = edited(skirt, tmp_path / "other", frames=wider, final=wider[-1])
    (tmp_path / "b").mkdir()
    (tmp_path / "b/view_0007_mine.txt").touch()
    for result, name, count in ((skirt, "a", 2), (other, "b", 3), (other, "b", 2)):
        command("export", result, tmp_path / name, "--format", "views", "--views", count, "--size", "48x64")
    a, b = (json.loads((tmp_path / name / "cameras.json").read_text())["views"] for name in "ab")
    assert a == b and len(list((tmp_path / "b").iterdir())) == 2 * 4 + 2
    depths, masks = ([np.load(tmp_path / name / a[1][layer]) for name in "ab"] for layer in ("depth", "mask"))
    is_bare = (masks[0] == 1) & (masks[1] == 1)
    assert is_bare.sum() > 200 and (depths[0] == depths[1])[is_bare].all()

    (tmp_path / "b/cameras.json").write_text("[]")
    assert "would be lost" in command("export", other, tmp_path / "b", "--format", "views", code=2)
    assert "from 1 to 10000" in command("export", other, tmp_path / "c", "--format", "views", "--views", 0, code=2)
    assert "--views does not apply" in command("export", other, tmp_path / "a.png", "--views", 2, code=2)


def test_a_drape_has_its_fit_as_arrays_figures_and_pictures(skirt, result, tmp_path):
    maps = {
        name: np.load(skirt / f"{name}.npy") for name in ("warp_strain", "weft_strain", "tension", "pressure", "ease")
    }
    assert {values.shape for values in maps.values()} == {np.load(skirt / "strain.npy").shape}
    assert not maps["pressure"][np.load(skirt / "body_distance.npy") > 0.015].any() and maps["pressure"].any()
    (fit,) = json.loads((skirt / "fit.json").read_text())["garments"]
    # The pattern is 68 cm round at its top, and 104 cm at its hem.
    assert fit["bust"] is None and 0.68 < fit["waist"]["cut"] < 0.78

    def picture(folder, *words):
        command("export", folder, tmp_path / "a.png", "--size", "240x160", "--map", *words)
        return np.asarray(Image.open(tmp_path / "a.png"), int)

    last, first = picture(skirt, "tension"), picture(skirt, "tension", "--frame", 0)
    assert np.abs(last - first)[:110].max() > 30
    # The legend's bar runs from blue to red.
    left, right = last[160 - 30, [27, 212]]
    assert left[2] > 1.5 * left[0] and right[0] > 1.5 * right[2]
    assert picture(DRAPES / "version_1", "ease").any()
    assert '"pressure"' in command("export", skirt, tmp_path / "b.png", "--map", "presure", code=2)
    assert "holds no drape" in command("export", result, tmp_path / "b.png", "--map", "ease", code=2)


def test_a_drape_of_an_older_release_gets_an_atlas(tmp_path):
    command("export", DRAPES / "version_1", tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    skirt = glb.primitive("skirt")
    atlas = glb.array(skirt.attributes.TEXCOORD_1)[glb.array(skirt.indices).reshape(-1, 3)]
    assert_atlas(atlas * [1, -1] + [0, 1], flat_triangles(DRAPES / "version_1"))
