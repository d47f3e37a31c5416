import ast
import subprocess
import sys
from pathlib import Path

import sateen


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)


def test_the_command_is_the_program():
    assert sateen.__version__ in python("-m", "sateen", "--version").stdout
    assert python("-m", "sateen", "--no-such-option").returncode == 2


def test_the_package_imports_no_extra():
    check = "import sateen, sys; print([name for name in ('gymnasium', 'h5py', 'mujoco') if name in sys.modules])"
    assert python("-c", check).stdout.strip() == "[]"


def declared(body):
    names = {getattr(node, "name", None) or getattr(getattr(node, "target", None), "id", "_") for node in body}
    return {name for name in names if not name.startswith("_")}


def test_the_stub_declares_what_the_extension_binds():
    stub = ast.parse((Path(sateen.__file__).parent / "_native.pyi").read_text())
    classes = [(node, getattr(sateen._native, node.name)) for node in stub.body if isinstance(node, ast.ClassDef)]
    for node, bound in [(stub, sateen._native), *classes]:
        assert declared(node.body) == {name for name in vars(bound) if not name.startswith("_")}
