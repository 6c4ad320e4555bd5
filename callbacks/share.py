"""The actions of share."""

from unbend.callbacks.action import Action

ACTIONS: dict[str, Action] = {}
