"""The one error that the engine raises on purpose."""


class InputError(ValueError):
    """Files or a spec that cannot give a right answer. The message names the cause and the remedy.

    `code` is stable, for programs: `unreadable_file`, `empty_selection` and so on.
    """

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
