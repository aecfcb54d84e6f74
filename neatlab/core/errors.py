"""These errors tell users in plain words what failed, and how to mend it."""


class NeatlabError(Exception):
    """The base of errors whose message is written for the user, and shown without a traceback."""


class SettingsError(NeatlabError):
    """Some settings are unknown, out of range or cannot work together."""


class FileError(NeatlabError):
    """A file cannot be read or written, or does not hold what it should."""


class NameTaken(FileError):
    """A new file would replace one that exists."""


class SaveError(FileError):
    """A run's file could not be written. Its generations stay in memory for another try."""


class FileBusy(SaveError):
    """Another program is using the file. It can be written once that program lets go."""


class FileLost(SaveError):
    """A run's file has been moved, deleted or replaced while the run was open."""


class TaskError(NeatlabError):
    """A task raised, or its worker died or hung. The generation under way is dropped."""


class OutOfTime(TaskError):
    """A task hung until the run's time limit had passed."""


class EndlessEpisode(TaskError):
    """A fitness function was cut off, because the network at index `network` never lost."""

    def __init__(self, message: str, network: int = 0, seed: int = 0) -> None:
        super().__init__(message)
        self.network = network
        self.seed = seed


class Cancelled(Exception):
    """The user stopped the work under way."""
