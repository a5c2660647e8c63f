"""Reruns two published studies, and sets their figures and tables beside the results."""
