"""The formats of four learning management systems: their file names and their gradebooks."""
