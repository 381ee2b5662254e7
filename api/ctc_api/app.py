"""The app factory."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.datastructures import URL
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from ctc_api import document, pages, problems
from ctc_api.access import auth, origins
from ctc_api.access.keyring import Keyring
from ctc_api.bulk.reader import Reader
from ctc_api.bulk.workshop import Workshop
from ctc_api.figures.gallery import Artist, Gallery
from ctc_api.jobs.watcher import Watcher
from ctc_api.middleware import proxy
from ctc_api.middleware.alias import Resolving, read_editions
from ctc_api.middleware.batching import Batched
from ctc_api.middleware.body_limit import Screening
from ctc_api.middleware.cache import Caching
from ctc_api.middleware.endings import Endings
from ctc_api.middleware.etags import NotModified, Tagging
from ctc_api.middleware.hang_ups import Dropping
from ctc_api.middleware.pacing import Pacing
from ctc_api.middleware.request_id import Tracing
from ctc_api.middleware.stored_days import StoredDays
from ctc_api.parameters import refuse_unknown_query
from ctc_api.routers import (
    classifications,
    composites,
    datasets,
    drawings,
    evaluations,
    files,
    health,
    impacts,
    jobs,
    lamb_grids,
    merges,
    methods,
    projections,
    studies,
    trends,
)
from ctc_api.routers.desk import (
    aliases,
    assignments,
    catalogues,
    forecasts,
    life_cycles,
    outlooks,
    reforecasts,
    runs,
    updates,
    verification,
)
from ctc_store.records.days.catalogues import read_days
from ctc_store.settings import Settings
from ctc_store.startup import bind_folder
from ctc_store.store import Store
from ctc_store.sweeper import sweeping

_V1 = (
    files,
    datasets,
    classifications,
    merges,
    catalogues,
    life_cycles,
    composites,
    impacts,
    trends,
    projections,
    evaluations,
    studies,
    lamb_grids,
    assignments,
    forecasts,
    runs,
    updates,
    reforecasts,
    outlooks,
    verification,
    aliases,
    drawings,
    jobs,
    methods,
)
_DESCRIPTION = """
Upload a NetCDF file, read it as a dataset, classify that, and fetch each day's circulation type.

Each answer has an `id`, which the next request names. A POST that computes answers 202 at once;
add `?wait=60` to hold the answer until its job ends. Errors are RFC 9457 problems with a stable `code`.
In the examples, put your own ids in place of words such as `DATASET_ID`.
"""


def create_app(
    settings: Settings,
    artist: Artist,
    stopping: Callable[[], bool] = lambda: False,
    *,
    loopback: bool = False,
) -> FastAPI:
    """`loopback` says that only this machine can connect.

    Once `stopping` is true, waiting clients are answered, so that they do not hold up a shutdown.
    """
    bind_folder(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Any]]:
        with closing(Store(settings)) as store, sweeping(store):
            workshop = Workshop(store)
            gallery = Gallery(workshop, settings, artist)
            async with gallery.warming():
                yield {
                    "store": store,
                    "watcher": Watcher(store.database, stopping),
                    "keyring": Keyring(store.database),
                    "editions": Batched(store.database, read_editions),
                    "days": Batched(store.database, read_days),
                    "reader": Reader(workshop, settings.reading_processes),
                    "gallery": gallery,
                }

    app = FastAPIOffline(
        title="ctc",
        version=version("ctc"),
        description=_DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        # Otherwise the page shows a badge from an outside validator.
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    problems.install(app)
    # From the innermost out: a kept answer has its tag, and is kept by the id behind an alias.
    if settings.public_url:
        app.add_middleware(proxy.Public, public=URL(settings.public_url))
    app.add_middleware(origins.Unframed, path="/docs")
    app.add_middleware(Dropping)
    app.add_middleware(StoredDays)
    app.add_middleware(Tagging)
    app.add_middleware(Caching, capacity=settings.cache_bytes)
    app.add_middleware(Resolving)
    app.add_middleware(Endings, routes=[route for module in _V1 for route in module.router.routes])
    app.add_middleware(NotModified)
    app.add_middleware(Pacing)
    app.add_middleware(Screening, limit=settings.max_spec_bytes)
    app.add_middleware(auth.Access, settings=settings, loopback=loopback)
    app.add_middleware(Tracing)
    if settings.cors_origins:  # Outside `Tracing`, so that a page can read its refusals too.
        app.add_middleware(CORSMiddleware, allow_origins=settings.cors_origins.split(), **origins.CORS)
    if settings.public_url:
        app.add_middleware(proxy.Unprefixed, public=URL(settings.public_url))
    checks = [Depends(refuse_unknown_query)]
    for module in _V1:
        app.include_router(module.router, prefix="/v1", dependencies=checks)
    app.include_router(health.router, dependencies=checks)
    app.include_router(pages.router)
    app.openapi = cache(lambda: document.complete(FastAPI.openapi(app)))  # type: ignore[method-assign]
    return app
