"""A made-up estate agency, served on loopback: for a first try, and for the tests."""
