"""The actions of data."""

from unbend.callbacks.action import Action

ACTIONS: dict[str, Action] = {}
