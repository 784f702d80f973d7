"""Let quick requests run one after another. Side by side they fight over Python's lock, and take a third longer."""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

LONGEST_TURN = 0.15  # seconds


class Turns:
    """A ranking that outlasts its turn goes on beside the next, so a large one holds up nobody."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._turn = app, asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        async with self._turn:
            answering = asyncio.ensure_future(self._app(scope, receive, send))
            await asyncio.wait([answering], timeout=LONGEST_TURN)
        return await answering
