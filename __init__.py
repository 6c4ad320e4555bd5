"""Unbend: for the moment when a straight line does not fit."""
