"""A venue made of the rollout's pure decisions, in which anything may happen next, and messages are late or lost."""

import random
from dataclasses import dataclass, field

from msgspec.structs import replace

from banwu.box.rollout import plan
from banwu.box.rollout.messages import Order, Progress, Reason
from banwu.box.rollout.plan import HUB, Member, Rollout
from banwu.box.rollout.steps import Memory, Situation, next_step
from banwu.box.software.attempts import POWER_CUT, Attempt

VERSIONS = ("0.2.0", "0.3.0", "0.4.0")  # which sort as text


@dataclass
class Box:
    id: str
    architecture: str
    version: str
    trusts_key: bool = True
    is_on: bool = True
    idle_seconds: float = 0
    held: set[str] = field(default_factory=set)
    memory: Memory = field(default_factory=Memory)
    attempts: list[Attempt] = field(default_factory=list)
    order: Order | None = None
    progress: Progress | None = None
    orders_on_their_way: list[Order] = field(default_factory=list)

    @property
    def is_installing(self):
        return bool(self.attempts) and not self.attempts[-1].finished

    def situation(self, version):
        attempts = [attempt for attempt in self.attempts if attempt.version == version]
        return Situation(
            version=self.version,
            architecture=self.architecture,
            idle_seconds=self.idle_seconds,
            holds_release=version in self.held,
            is_installing=self.is_installing,
            attempt=attempts[-1] if attempts else None,
            is_given_up=sum(attempt.stage == "returned" for attempt in attempts) > 1,
            obstacle=None if self.trusts_key else Reason("software_untrusted"),
        )

    def end_attempt(self, stage, code=""):
        self.attempts[-1] = attempt = replace(self.attempts[-1], stage=stage, code=code)
        self.version = attempt.version if stage in ("installed", "stuck") else attempt.before


@dataclass
class Install:
    """One that a box has begun, with what was true of the venue at that moment."""

    box: Box
    order: Order
    index: int  # among the box's attempts
    idle_seconds: float
    earlier: list[tuple["Install", str]]  # the rooms' installs in the same rollout, and their stages
    proven: set[str]  # architectures of which a room has run the version in good health

    @property
    def attempt(self):
        return self.box.attempts[self.index]


class SimulatedVenue:
    def __init__(self, seed):
        self.random = random.Random(seed)
        choose = self.random.choice
        self.rooms = [
            Box(
                f"room {n}",
                choose(["amd64", "amd64", "arm64"]),
                choose(VERSIONS[:1] * 3 + VERSIONS),
                self.random.random() < 0.9,
            )
            for n in range(self.random.randint(1, 5))
        ]
        self.hub = Box(HUB, "amd64", VERSIONS[0], held=set(VERSIONS))
        self.boxes = [*self.rooms, self.hub]
        self.rollout, self.hurried = Rollout(), False
        self.trial_seconds = self.waited_seconds = 0.0
        self.heard = {room.id: Member(room.id, room.id, room.version, None) for room in self.rooms}
        self.reports_on_their_way: list[Member] = []
        self.installs: list[Install] = []
        self.asked_back: set[tuple[str, str, str, str]] = set()  # rollout, box, from and to
        self.has_run_well: set[tuple[str, str]] = set()  # version and architecture

    def anything_happens(self):
        everyday = [self.act, self.report, self.hear, self.hear, self.receive, self.hub_thinks, self.rest] * 30
        events = [self.sing, self.finish_install, self.finish_install, self.switch_on] * 8
        upsets = [self.cut_power, self.operate, self.install_by_hand, self.pass_time]
        self.random.choice(everyday + events + upsets)(self.random.choice(self.boxes))

    def calm_round(self):
        """Every box is on and idle, every message arrives, and every install succeeds."""
        self.reports_on_their_way.clear()
        for box in self.boxes:
            box.is_on, box.idle_seconds = True, 900
            box.orders_on_their_way.clear()
            if box.is_installing:
                self.succeed(box)
            for step in (self.report, self.hear, self.hub_thinks, self.receive, self.act):
                step(box)

    def start(self, version, going_back):
        versions = {HUB: self.hub.version} | {room.id: room.version for room in self.heard.values()}
        back_from = {id: each for id, each in versions.items() if going_back and each > version}
        self.rollout = Rollout(id=str(self.random.random()), version=version, back_from=back_from)
        self.asked_back |= {(self.rollout.id, id, each, version) for id, each in back_from.items()}

    def operate(self, _):
        choice = self.random.random()
        if choice < 0.1 and self.rollout.id:
            self.rollout = plan.stopped(self.rollout)
        elif choice < 0.4:
            self.hurried = not self.hurried
        elif choice < 0.7 and not self.rollout.trial:
            self.start(self.random.choice(VERSIONS), going_back=self.random.random() < 0.4)

    def hub_thinks(self, box):
        if not self.hub.is_on or not self.rollout.id:
            return
        rooms = list(self.heard.values())
        before, self.rollout = self.rollout, plan.advanced(self.rollout, rooms, self.trial_seconds)
        if before != self.rollout:
            self.trial_seconds = 0
        self.hub.order = plan.order_for_hub(self.rollout, rooms, self.waited_seconds, self.hurried)
        if box is not self.hub:
            box.orders_on_their_way.append(plan.order_for_room(self.rollout, self.heard[box.id], self.hurried))

    def receive(self, box):
        """Orders keep their sequence, but any may be lost."""
        if box.is_on and box.orders_on_their_way:
            lost = self.random.randrange(len(box.orders_on_their_way))
            box.order, *box.orders_on_their_way = box.orders_on_their_way[lost:]

    def report(self, box):
        if box.is_on and box is not self.hub:
            self.reports_on_their_way.append(Member(box.id, box.id, box.version, box.progress))

    def hear(self, _):
        """Reports overtake each other."""
        if self.hub.is_on and self.reports_on_their_way:
            room = self.reports_on_their_way.pop(self.random.randrange(len(self.reports_on_their_way)))
            self.heard[room.id] = room

    def act(self, box):
        order = box.order
        if not box.is_on or not order:
            return
        step = next_step(order, box.memory, box.situation(order.version))
        box.memory, box.progress = step.memory, step.progress
        if step.fetch:
            box.held.add(order.version)
        if step.install:
            earlier = [
                (each, each.attempt.stage)
                for each in self.installs
                if each.order.rollout == order.rollout and each.box is not self.hub
            ]
            proven = {architecture for version, architecture in self.has_run_well if version == order.version}
            self.installs.append(Install(box, order, len(box.attempts), box.idle_seconds, earlier, proven))
            box.attempts.append(Attempt(str(self.random.random()), order.version, box.version, "installing"))
            if self.random.random() < 0.5:  # the new release runs while its health is checked
                box.version = order.version

    def finish_install(self, box):
        if box.is_on and box.is_installing:
            outcome = self.random.choice(["installed"] * 5 + ["returned", "refused", "stuck"])
            if outcome == "installed":
                self.succeed(box)
            else:
                box.end_attempt(outcome, "software_damaged")

    def succeed(self, box):
        box.end_attempt("installed")
        self.note_health(box)

    def install_by_hand(self, box):
        if not box.is_installing and self.random.random() < 0.3:
            box.version = self.random.choice(VERSIONS)
            self.note_health(box)

    def note_health(self, box):
        if box is not self.hub:
            self.has_run_well.add((box.version, box.architecture))

    def cut_power(self, box):
        box.is_on, box.order, box.progress, box.idle_seconds = False, None, None, 0
        box.orders_on_their_way.clear()
        if box.is_installing:
            box.end_attempt("returned", POWER_CUT)
        if box is self.hub:
            self.trial_seconds, self.waited_seconds, self.hurried = 0, 0, False

    def switch_on(self, box):
        box.is_on = True

    def sing(self, box):
        box.idle_seconds = 0

    def rest(self, box):
        box.idle_seconds += self.random.choice([10, 900, 900])

    def pass_time(self, _):
        self.trial_seconds += 700
        self.waited_seconds += 700
