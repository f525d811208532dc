"""The tasks of listening and learning, for processes that must not import them."""

from typing import TYPE_CHECKING

from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.ear import tasks
    from banwu.box.ear.learning import tasks as learning
else:
    tasks = TasksOf("banwu.box.ear.tasks")
    learning = TasksOf("banwu.box.ear.learning.tasks")

__all__ = ["learning", "tasks"]
