"""Towels and garments that lie on a table, flat or crumpled, with named landmarks and their textures."""

from sateen.laundry._garments import from_pattern, load, trousers, tshirt
from sateen.laundry._item import Item
from sateen.laundry._meshes import from_mesh, towel
from sateen.laundry._table import Options

__all__ = ["Item", "Options", "from_mesh", "from_pattern", "load", "towel", "trousers", "tshirt"]
