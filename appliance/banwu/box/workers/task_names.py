"""The functions of `tasks`, for the daemon to name. Importing them would load the decoder and the models."""

from typing import TYPE_CHECKING

from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.workers import tasks
else:
    tasks = TasksOf("banwu.box.workers.tasks")

__all__ = ["tasks"]
