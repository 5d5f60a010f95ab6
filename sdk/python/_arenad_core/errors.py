"""The SDK's exceptions and fixed texts."""

TEXTS = {
    "token": "the invitation: a token file from `arenad host botstrikes` or `ssh HOST invite botstrikes`",
    "map": "the server's map: a .bsm file, or the name of a built-in one",
    "seconds": "how long to play",
    "joined": "Joined observations: {count}",
    "no_join": "the server let the bot in, but sent it nothing in that time",
    "duration": "the duration must be a number of seconds above 0",
    "forked": (
        "arenad's library cannot run in a forked process. Start workers with spawn:"
        ' make_vec(..., vectorization_mode="async", vector_kwargs={"context": "spawn"}), or'
        ' multiprocessing.get_context("spawn"). Without vectorization_mode, make_vec already uses every core'
    ),
}


class SDKError(RuntimeError):
    """Something went wrong. The argument is a key of TEXTS, or the message itself."""

    def __init__(self, reason: str) -> None:
        super().__init__(TEXTS.get(reason, reason))


class Closed(SDKError):
    """The match is over, or another connection has taken the seat."""


def describe(error: BaseException) -> str:
    """Describe an error in one line."""
    if isinstance(error, OSError) and error.filename:
        return f"error: {error.filename}: {error.strerror}"
    return f"error: {error}"
