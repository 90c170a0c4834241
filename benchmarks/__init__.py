"""Times every interface. `python -m benchmarks` runs it all."""
