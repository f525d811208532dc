"""A room carries out its hub's orders and requests, and reports the result."""

from contextlib import suppress
from urllib.parse import urlsplit

from banwu.box.api.access.invitations import Invitation, Invitations
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.guests.parties import Parties
from banwu.box.state.config import NetworkConfig, Settings
from banwu.box.state.folder import running_record
from banwu.box.system.ports import is_loopback
from banwu.box.venue import orders
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.orders import Order, Reply, Request, RoomState, styles_on
from banwu.errors import FileError
from banwu.terms import STYLES


class Obedience:
    """`parties` is None in a room that has no guests' page."""

    def __init__(
        self,
        check_in: CheckIn,
        settings: LiveSettings,
        parties: Parties | None,
        invitations: Invitations,
        network: NetworkConfig,
    ) -> None:
        self._check_in, self._settings, self._parties = check_in, settings, parties
        self._invitations, self._network = invitations, network
        self._order_done = ""
        self._replies: list[Reply] = []
        self._rooms_own: list[str] = []
        self._rooms_own_of: Settings | None = None  # the settings in force when that was read from the store
        check_in.on_news(orders.REQUESTS, self._answer)
        check_in.add_to_report(orders.REPLIES, lambda: self._replies or None)
        check_in.add_to_report(orders.STATE, self._state)

    def order_waiting(self) -> Order | None:
        news = self._check_in.news
        order = orders.ORDER.read(news.parts) if news else None
        return order if order and order.id != self._order_done else None

    def carry_out(self, order: Order) -> None:
        """Raises `NotStored`, and the order then stays pending. A later release's styles are passed over."""
        if order.follow_venue:
            self._settings.follow_venue(order.follow_venue)
        styles = [style for style in STYLES if style in order.styles]
        if styles:
            self._settings.change({"styles": styles})
        self._order_done = order.id

    def _state(self) -> RoomState:
        order_done = self._order_done  # before the settings, or the hub might see it done and them unchanged
        settings = self._settings.in_force
        if settings is not self._rooms_own_of:
            with suppress(FileError):  # a store that is out of reach is a problem of its own
                self._rooms_own, self._rooms_own_of = self._settings.rooms_own(), settings
        return RoomState(
            order_done=order_done,
            styles=styles_on(settings),
            forced_style="" if settings.style == "auto" else settings.style,
            rooms_own=self._rooms_own,
            has_guests=self._parties is not None,
            has_party=self._parties is not None and self._parties.current().has_begun,
        )

    def _answer(self, requests: list[Request] | None) -> None:
        """Each request is carried out once, and its reply is reported until the hub withdraws it."""
        given = {reply.id: reply for reply in self._replies}
        wanted = (requests or [])[: orders.MOST_REQUESTS]
        self._replies = [given.get(request.id) or self._reply_to(request) for request in wanted]

    def _reply_to(self, request: Request) -> Reply:
        if request.kind == orders.END_PARTY:
            return self._end_party(request.id)
        if request.kind == orders.INVITE:
            return self._invite(request.id)
        return Reply(id=request.id, refusal=orders.UNKNOWN_KIND)

    def _end_party(self, id: str) -> Reply:
        if not self._parties:
            return Reply(id=id, refusal=orders.NO_GUESTS)
        self._parties.end()
        return Reply(id=id)

    def _invite(self, id: str) -> Reply:
        network = self._network
        if is_loopback(network.host):
            return Reply(id=id, refusal=orders.NO_PHONES)
        port = network.port or urlsplit(running_record(self._settings.store.state).load().url).port
        code = self._invitations.offer(Invitation(None, role="operator"), orders.INVITATION_SECONDS)
        return Reply(id=id, host=network.host, port=port or 0, code=code)
