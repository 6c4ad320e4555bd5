"""The one error that users can mend."""


class UnbendError(Exception):
    """Names the cause and a way out.

    `span` is the place of the fault in a model text or filter, where there is one.
    `ways_out` are model texts that would work instead; the page offers each as a button.
    """

    def __init__(self, message: str, *, span: tuple[int, int] | None = None, ways_out: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.span = span
        self.ways_out = ways_out
