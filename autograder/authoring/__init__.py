"""Makes and changes a course: its masters, their releases, and the hand-outs."""
