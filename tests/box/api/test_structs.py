"""Routes that declare msgspec structs, on a small app of their own."""

import asyncio
import codecs
import os
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI
from msgspec import Struct

from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.errors import BanwuError


class Order(Struct):
    count: int = 1


class Remark(Struct, omit_defaults=True):
    text: str = ""


class Receipt(Struct):
    count: int
    file: Path
    remarks: tuple[Remark, ...] = ()


@pytest.fixture(scope="module")
def app():
    router = api_router()

    @router.post("/order")
    def order(body: JsonBody[Order], times: int = 1) -> JsonReply[Receipt]:
        return Receipt(body.count * times, Path(os.fsdecode("伴舞.mp3".encode("gbk"))))

    @router.post("/nothing")
    def nothing() -> JsonReply[Receipt | None]:
        return None

    app = FastAPI()
    app.include_router(router)
    return app


def post(app, address, **options):
    async def call():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            return await client.post(address, **options)

    return asyncio.run(call())


@pytest.mark.parametrize("content_type", [None, "application/json", "text/plain", "application/x-www-form-urlencoded"])
@pytest.mark.parametrize(
    ("body", "count"),
    [(b'{"count": 3}', 3), (b'{"count": "3"}', 3), (codecs.BOM_UTF8 + b'{"count": 3}', 3), (b"", 1), (b" \r\n", 1)],
)
def test_a_careless_body_is_read_as_json(app, content_type, body, count):
    headers = {"content-type": content_type} if content_type else {}
    assert post(app, "/order", content=body, headers=headers).json()["count"] == count


@pytest.mark.parametrize(
    ("address", "body", "cause"),
    [
        ("/order", b'{"cuont": 3}', "no field 'cuont': use count"),
        ("/order?tmies=2", b"", "no query parameter 'tmies': use times"),
        ("/nothing", b'{"count": 3}', "no field 'count': this route takes none"),
        ("/order", b'{"count": "many"}', "at `count`"),
        ("/order", b"null", "Expected `object`"),
        ("/order", b"{", "truncated"),
    ],
)
def test_a_wrong_request_is_refused_with_its_cause(app, address, body, cause):
    with pytest.raises(BanwuError, match=cause):
        post(app, address, content=body, headers={"content-type": "application/json"})


def test_a_reply_shows_a_gbk_file_name_readably(app):
    assert post(app, "/order?times=2").json() == {"count": 2, "file": "伴舞.mp3", "remarks": []}


def test_a_reply_may_be_null(app):
    assert post(app, "/nothing").content == b"null"


def test_the_document_names_each_struct_once_and_requires_what_is_always_sent(app):
    schemas = app.openapi()["components"]["schemas"]
    required = {name: schema["required"] for name, schema in schemas.items()}
    assert required == {
        "ErrorReply": ["error", "code", "explanation"],
        "Explanation": ["code", "causes", "values", "what", "fix"],
        "Words": ["zh", "en"],
        "Order": [],
        "Receipt": ["count", "file", "remarks"],
        "Remark": [],
    }
    assert schemas["Receipt"]["properties"]["remarks"]["items"] == {"$ref": "#/components/schemas/Remark"}
    assert schemas["Order"]["additionalProperties"] is False
