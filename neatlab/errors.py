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


class TaskError(NeatlabError):
    """A task raised, or its worker died or hung. The generation under way is dropped."""


class Cancelled(Exception):
    """The user stopped the work under way."""
