"""The code that the user has loaded into the window. None of it runs in the window's process."""

from typing import Any

from neatlab.engine.agent import Agent
from neatlab.tasks.task import Spec, Task
from neatlab.tasks.user.code import UserCode
from neatlab.tasks.user.loading import Offer


class LoadedCode:
    """Holds the loaded code. Loading the same files again replaces their earlier version."""

    def __init__(self) -> None:
        self._newest_first: list[UserCode] = []

    @property
    def offers(self) -> dict[str, Offer]:
        return {offer.name: offer for code in self._newest_first[::-1] for offer in code.offers}

    @property
    def newest(self) -> UserCode:
        return self._newest_first[0]

    def add(self, code: UserCode) -> None:
        others = [old for old in self._newest_first if old.import_options != code.import_options]
        self._newest_first = [code, *others]

    def defining(self, name: str) -> UserCode | None:
        return next((code for code in self._newest_first if code.offer(name)), None)

    def for_task(self, task: Task[Any], saved: Spec | None = None) -> UserCode | None:
        """Return the code that defines a task, preferring its own files or its saved digest."""

        def is_its_own(code: UserCode) -> bool:
            if task.code is not None:
                return code.import_options == task.code.import_options
            return saved is not None and code.digest == saved.code_digest

        defining = [code for code in self._newest_first if task.with_code(code).code]
        return next(filter(is_its_own, defining), defining[0] if defining else None)

    def bind(self, agent: Agent) -> Agent:
        return agent.with_code(self.for_task(agent.task, agent.spec))
