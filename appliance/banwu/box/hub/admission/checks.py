"""What the doctor can tell of admission from the state folder, whether or not the box is running."""

import os
from collections.abc import Iterator
from pathlib import Path

from banwu.box.hub.admission.codes import hub_id
from banwu.box.hub.admission.identity import FILE_NAME, read_identity
from banwu.box.hub.admission.membership import read_membership
from banwu.box.problems import Problem, problem_of
from banwu.box.state.config import HubConfig
from banwu.errors import FileError, message_of


def admission_findings(state: Path, hub: HubConfig) -> Iterator[tuple[str, list[Problem]]]:
    """A hub makes its identity when it first starts."""
    if hub.serve and os.path.lexists(state / FILE_NAME):
        try:
            yield f"this hub's identity: {read_identity(state / FILE_NAME).id}", []
        except FileError as error:
            yield "this hub's identity", [problem_of("hub_identity_failing", message_of(error))]
    if hub.needs_admission:
        try:
            membership = read_membership(state, hub)
        except FileError as error:
            yield "admission", [problem_of("admission_failing", message_of(error))]
            return
        if membership.certificate:
            yield f"admission: by the hub {hub_id(membership.certificate)}, last at {membership.address[0]}", []
        else:
            yield "admission", [problem_of("room_not_admitted")]
