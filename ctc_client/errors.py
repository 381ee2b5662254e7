"""The one error that the client raises on purpose."""

from typing import Any


class ServiceError(Exception):
    """A request that was refused or not answered, or a job that did not succeed in time.

    Attributes
    ----------
    code
        The server's own, such as `not_found`, or a failed job's, such as `unreadable_file`.
        The client adds `unreachable`, `not_ctc`, `timeout` and `dismissed`.
    detail
        The cause and the remedy, for people.
    status
        The HTTP status of a refusal.
    resource
        What the job was making, if one failed or is still at work.
    """

    def __init__(
        self, code: str, detail: str, status: int | None = None, resource: dict[str, Any] | None = None
    ) -> None:
        super().__init__(code, detail, status, resource)
        self.code, self.detail, self.status, self.resource = code, detail, status, resource

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" if self.status else self.detail
