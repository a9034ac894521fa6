"""The desk as an ASGI application."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from .pages import adding, cases, claims, evidence, people, posts, review, work
from .visit import Desk, Visit, failure


def application(desk: Desk) -> Starlette:
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app = Starlette(
        routes=[
            static,
            *(
                route
                for part in (cases, claims, evidence, posts, review, adding, work, people)
                for route in part.ROUTES
            ),
        ],
        middleware=desk.access.middleware(),
        exception_handlers={HTTPException: lambda request, error: failure(Visit(request), error)},  # type: ignore[arg-type]
    )
    app.state.desk = desk
    return app
