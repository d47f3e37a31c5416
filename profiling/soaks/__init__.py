"""Random scenes of contact under load, and an outside judge of their every frame."""
