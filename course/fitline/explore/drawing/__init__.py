"""The layer that all explorers share: Python describes a scene, and JavaScript only draws it."""
