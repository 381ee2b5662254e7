"""Text as a download."""

from fastapi import Response


def attachment(name: str, text: str) -> Response:
    """`name` is made of ids, and never of users' text."""
    media_type = "text/csv" if name.endswith(".csv") else "text/plain"
    return Response(
        text, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
