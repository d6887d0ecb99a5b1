"""The error that the command line shows as one message, without a traceback."""


class TextcatError(Exception):
    """Something is wrong with a file, a folder or a setting, and the user can fix it."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of our frames, which would only bury the message.
        return [f"{type(self).__name__}: {self}"]
