"""The actions of compare."""

from unbend.callbacks.action import Action

ACTIONS: dict[str, Action] = {}
