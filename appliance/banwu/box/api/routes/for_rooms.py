"""The routers that a hub serves to its rooms. Every path in them starts with `/api/hub/`."""

from banwu.box.api.routes import check_in, hub

# `hub` comes last, since its `/api/hub/{kind}` would take any other router's path.
ROUTERS = (check_in.router, hub.router)
