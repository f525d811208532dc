"""The tasks of listening, for processes that must not import them."""

from typing import TYPE_CHECKING

from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.ear import tasks
else:
    tasks = TasksOf("banwu.box.ear.tasks")

__all__ = ["tasks"]
