"""A rollout, as the API reports it, in words for the terminal."""

from collections.abc import Iterator
from typing import Any

STATES = {"first": "one room goes first", "rest": "under way", "failed": "ended with failures"}
STAGES = {
    "pending": "has yet to answer",
    "silent": "does not answer, and catches up when it is back",
    "fetching": "is fetching the release",
    "waiting": "waits until its room is idle",
    "ready": "waits for its turn",
    "installing": "is installing",
    "done": "is done",
    "failed": "has failed",
    "unable": "cannot upgrade yet",
    "left": "keeps its version",
}


def summary(rollout: dict[str, Any]) -> str:
    direction = "back to" if rollout["going_back"] else "to"
    boxes = sum(rollout["stages"].values())
    state = STATES.get(rollout["state"], rollout["state"])
    done = boxes - rollout["outstanding"]
    text = f"{direction} {rollout['version']}: {state}, {done} of {boxes} done"
    return f"{text}, without the 15 minutes' wait" if rollout["hurried"] else text


def box_lines(rollout: dict[str, Any]) -> Iterator[str]:
    for box in rollout["boxes"]:
        stage = STAGES.get(box["stage"], box["stage"])
        line = f"  {box['name']} ({box['version']}) {'goes first, and ' if box['goes_first'] else ''}{stage}"
        yield f"{line}: {box['reason']['what']['en']}. {box['reason']['fix']['en']}" if box["reason"] else line
