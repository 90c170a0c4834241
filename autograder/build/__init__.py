"""Builds notebooks, hand-outs and course folders from the lessons and the declarations."""
