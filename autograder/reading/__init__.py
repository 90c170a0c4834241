"""Works out what to run for each exercise of a notebook."""
