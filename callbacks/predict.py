"""The actions of predict."""

from unbend.callbacks.action import Action

ACTIONS: dict[str, Action] = {}
