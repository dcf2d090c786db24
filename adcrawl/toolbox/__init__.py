"""The thesis' toolbox (4.2), as scikit-learn parts. Nothing imports it unless a setting asks."""
