"""This module finds the code of a user's task, in the script itself or in files that it names."""

import inspect
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import gymnasium

from neatlab.core.errors import NeatlabError
from neatlab.engine.experiment import Experiment
from neatlab.execution.discovery import load_code
from neatlab.runs.choosing import experiment_for, experiment_named
from neatlab.tasks import gym_ids
from neatlab.tasks.gym.from_script import environment_from, registered_by_script
from neatlab.tasks.user.code import UserCode
from neatlab.tasks.user.loading import (
    MANY_AGENTS,
    OLD_GYM,
    Offer,
    ZooCopy,
    is_game,
    is_pettingzoo,
    offer_of,
)
from neatlab.tasks.user.marking import FitnessFunction
from neatlab.tasks.user.objects import ScriptObjects, freeze


class ScriptCode:
    """This holds the user's code that `imports` lists: files, modules and task objects."""

    def __init__(self, imports: Any) -> None:
        is_many = isinstance(imports, Iterable) and not isinstance(imports, str)
        listed = list(imports) if is_many else [imports]
        self._names = [each for each in listed if _is_name(each)]
        self._files = load_code(self._names)
        self._objects: dict[str, Any] = {}
        for each in listed:
            if not _is_name(each):
                self._register(each)

    def experiment(self, what: Any) -> Experiment:
        if not _is_name(what):
            offer, settings = self._register(what)
            return experiment_for(offer).changed(settings)
        if modules := [each for each in gym_ids.modules_in([what]) if each not in self._names]:
            self._names += modules
            self._files = load_code(self._names)
        named = self._offer(str(what))
        return experiment_for(named) if named else experiment_named(what, self._files)

    def code_for(self, experiment: Experiment) -> UserCode | None:
        """Find the task's code in the script's objects, its files, or the ids it registered."""
        name = experiment.task.title
        task = experiment.task
        if name not in self._objects and self._files and task.with_code(self._files).code:
            return self._files
        if (offer := self._offer(name)) is None or offer.task != task.name:
            return None
        tasks = {name: self._objects[name]} if name in self._objects else {}
        if task.plays_together:  # a function of the whole population runs in this process
            return UserCode(objects=ScriptObjects(tasks, {}), offers=(offer,))
        imports = self._files.imports if self._files else ()
        return UserCode(imports, ScriptObjects(tasks, registered_by_script(offer.name)), (offer,))

    def _offer(self, name: str) -> Offer | None:
        if name in self._objects:
            return offer_of(name, self._objects[name])
        is_in_files = self._files and self._files.offer(name)
        name = gym_ids.newest(name, gymnasium.registry)
        if not is_in_files and name in gymnasium.registry and name in registered_by_script(name):
            return Offer("gymnasium", name)
        return None

    def _register(self, what: Any) -> tuple[Offer, dict[str, Any]]:
        """Register a function, game or environment as a task. Return the task and its settings."""
        if isinstance(what, FitnessFunction):
            self._objects[what.name] = what
            return offer_of(what.name, what), {}
        if is_game(what):
            self._objects[what.__name__] = what
            return offer_of(what.__name__, what), {}
        if is_pettingzoo(what):
            is_class = inspect.isclass(what)
            name = (what if is_class else type(what.unwrapped)).__name__
            self._objects[name] = what if is_class else ZooCopy(freeze(what).data)
            return offer_of(name, what), {}
        if not (isinstance(what, gymnasium.Env) or _makes_an_environment(what)):
            raise NeatlabError(_why_not(what))
        name, constructor, settings = environment_from(what)
        if constructor is not None:
            self._objects[name] = constructor
        return offer_of(name, constructor), settings


def _is_name(what: object) -> bool:
    return isinstance(what, str | os.PathLike)


def _makes_an_environment(what: Any) -> bool:
    if inspect.isclass(what):
        return issubclass(what, gymnasium.Env)
    with suppress(TypeError, ValueError):
        inspect.signature(what).bind()
        return True
    return False


def _why_not(what: Any) -> str:
    kind = what if inspect.isclass(what) else type(what)
    if any(base.__module__ == "gym.core" for base in kind.__mro__):
        return f"{kind.__name__} is written for the old gym. {OLD_GYM}"
    if getattr(what, "__name__", "").startswith("pettingzoo."):
        return MANY_AGENTS
    if callable(what) and not inspect.isclass(what):
        return "Mark the function first: @neatlab.task(inputs=..., outputs=...)"
    return (
        f"{what!r:.60} is no task. Give a preset, a Gymnasium id, a gymnasium.Env or its class, a "
        "game's class, or a function marked with @neatlab.task."
    )
