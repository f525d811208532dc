"""The tasks of learning songs, for processes that must not import them."""

from typing import TYPE_CHECKING

from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.ear.learning import tasks as learning
else:
    learning = TasksOf("banwu.box.ear.learning.tasks")

__all__ = ["learning"]
