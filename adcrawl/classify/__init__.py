"""The general models, which work on any site, and the model that each site gets of its own."""
