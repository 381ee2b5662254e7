"""What all of a server's resources share: uploading, getting, listing, waiting, naming and deleting."""

from collections.abc import Iterator
from os import PathLike
from typing import Any

from ctc_client import addresses, encoding, sources
from ctc_client.addresses import Reference, Resource, id_of
from ctc_client.connection import Connection
from ctc_client.errors import ServiceError
from ctc_client.sources import Item
from ctc_engine.interface.writing import replacing


class Resources(Connection):
    def upload(self, data: Item, *, name: str | None = None, holder: str | None = None) -> str:
        """Send one file, by its path or address, or one xarray or pandas object, and give its id.

        With `holder`, a word of your own, `delete(id, holder=...)` later spares a file that others need.
        """
        with sources.as_file(data) as (path, own):
            return self.request("POST", "files", path, name=name or own, holder=holder)["id"]

    def get(self, resource: Reference) -> Resource:
        """Any resource or job, as it is now."""
        return self.request("GET", addresses.of(resource))

    def list(self, collection: str, *, of: Reference | None = None, **query: Any) -> Iterator[Resource]:
        """All of a collection, such as `datasets`, `aliases` or `jobs`, newest first.

        Pages of `limit` items are fetched as they are needed. `of` keeps to one classification's
        `assignments`, `forecasts` or `composites`, and `status` to some of the jobs.
        """
        path = addresses.path(collection) if of is None else addresses.under(of, collection)
        while True:
            page = self.request("GET", path, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query["cursor"] = page["next"]

    def wait(self, resource: Reference) -> Resource:
        """The resource once its job has succeeded. After a `timeout` the job goes on, so wait again."""
        with self.within(self.timeout):
            return self._finished(self.request("GET", addresses.of(resource), wait=self._hold()))

    def cancel(self, resource: Reference) -> None:
        """Stop a job, or the job of a resource."""
        found = self.get(resource)
        self.request("DELETE", addresses.path("jobs", found.get("job", found["id"])))

    def delete(self, resource: Reference, *, holder: str | None = None) -> None:
        """Delete it for good, unless it is `in_use`. What an assignment or a forecast published stays."""
        if addresses.collection_of(resource) == "jobs":
            raise ServiceError("invalid_request", "A job is not deleted. Cancel it, or delete its resource.")
        self.request("DELETE", addresses.of(resource), holder=holder)

    def rename(self, resource: Reference, name: str | None) -> None:
        """Give a dataset, a classification or a study another name, or none."""
        self.request("PATCH", addresses.of(resource), {"name": name})

    def set_alias(self, name: str, classification: Reference, *, force: bool = False) -> None:
        """Make or move a name that works wherever the classification's id does.

        A matched refit takes over the days and forecasts. A move that renumbers types needs `force`.
        """
        body = {"classification": id_of(classification), "force": force}
        self.request("PUT", addresses.path("aliases", name), body)

    def delete_alias(self, name: str) -> None:
        """The classification stays."""
        self.request("DELETE", addresses.path("aliases", name))

    def download(self, resource: Reference, what: str, path: str | PathLike[str], **query: Any) -> None:
        """Save its `model.nc`, its `report` or a figure such as `plots/composites.png`.

        A figure takes a style, as in `levels=[-8, -2, 2, 8]`.
        A file at `path` is replaced only once all has arrived.
        """
        query = {name: encoding.listed(value) for name, value in query.items()}
        content = self._content(addresses.of(resource, *what.split("/")), **query)
        with replacing(path) as draft:
            draft.write_bytes(content)

    def _finished(self, resource: Resource) -> Resource:
        id = resource["id"]
        while resource["status"] in ("accepted", "running"):
            if not (hold := self._hold()):
                raise ServiceError("timeout", f"{id} is still {resource['status']}.", resource=resource)
            resource = self.request("GET", addresses.of(id), wait=hold)
        if resource["status"] != "successful":
            error = resource["error"] or {"code": "dismissed", "detail": "It was cancelled."}
            detail = f"{id} {resource['status']}: {error['detail']}"
            raise ServiceError(error["code"], detail, resource=resource)
        return resource
