"""The Lessons tab, and the banner of an open lesson."""

from unbend.components.lessons.guide import banner
from unbend.components.lessons.shelf import tab

__all__ = ["banner", "tab"]
