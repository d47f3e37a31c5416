"""Sateen beside other cloth engines. `compare.py` is the command, and docs/peers.md the manual."""
