"""Adaptive document classification: from the general models' opinions to a site's own model."""
