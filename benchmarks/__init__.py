"""Measurements that anyone can repeat. docs/figures.md has their results."""
