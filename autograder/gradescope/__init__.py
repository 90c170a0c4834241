"""Runs the same intake and judge as a Gradescope autograder."""
