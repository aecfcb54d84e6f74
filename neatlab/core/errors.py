"""Failures that users are told about in plain words, with the cause and the remedy."""


class NeatlabError(Exception):
    """Its message is written for the user, and is shown without a traceback."""


class SettingsError(NeatlabError):
    """Settings that are unknown, out of range or cannot work together."""


class FileError(NeatlabError):
    """A file that cannot be read or written, or is not what it should be."""


class NameTaken(FileError):
    """A new file would replace one that exists."""


class SaveError(FileError):
    """A run's file could not be written. Its generations stay in memory for another try."""


class FileBusy(SaveError):
    """Another program is using the file. It can be written once that has ended."""


class FileLost(SaveError):
    """A run's name no longer leads to its own file."""


class TaskError(NeatlabError):
    """A task raised, or its worker died or hung. The generation under way is dropped."""


class OutOfTime(TaskError):
    """A task hung until the run's time limit had passed."""


class EndlessEpisode(TaskError):
    """A fitness function was cut off while `network` still played. That is an index among the
    networks that were given to play."""

    def __init__(self, message: str, network: int = 0, seed: int = 0) -> None:
        super().__init__(message)
        self.network = network
        self.seed = seed


class Cancelled(Exception):
    """The user stopped the work under way."""
