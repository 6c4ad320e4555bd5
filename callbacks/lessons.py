"""The actions of lessons."""

from unbend.callbacks.action import Action

ACTIONS: dict[str, Action] = {}
