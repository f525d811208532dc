"""The health check's trial of a release that has just been installed."""

import asyncio

from fastapi.concurrency import run_in_threadpool

from banwu.box.api.dependencies import DanceRequestsDep, JobsDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonReply
from banwu.box.workers.process import TasksOf

router = api_router()
trial = TasksOf("banwu.box.software.trial")


@router.post("/api/software/trial")
async def dance_trial_song(requests: DanceRequestsDep, jobs: JobsDep) -> JsonReply[None]:
    """Have a worker hear the demo song and dance it from the installed moves. It leaves the show alone."""
    pack = await run_in_threadpool(requests.pack)
    await asyncio.wrap_future(jobs.ask(trial.dance_trial_song, pack))
