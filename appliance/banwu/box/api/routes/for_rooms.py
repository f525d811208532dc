"""The routers that a hub serves to its rooms. Every path in them starts with `/api/hub/`."""

from banwu.box.api.routes import admission, check_in, hub

ROUTERS = (admission.rooms_router, check_in.router, hub.router)
