"""A network can be exported as a Python file that needs only NumPy and acts exactly the same."""

import inspect
import pprint
from importlib import resources

from neatlab.engine.agent import Agent
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.pruning import pruned
from neatlab.settings import portable
from neatlab.tasks import spaces

_HEAD = '''"""A policy evolved with neatlab. It needs only NumPy.

    policy = Policy()
    policy.reset()                    # before each episode
    action = policy.act(observation)  # what env.step takes

If IS_MASKED, and the observation holds no action mask, pass it: policy.act(observation, mask).
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
'''


def policy_source(agent: Agent) -> str:
    """Return the source of a standalone policy. Users' text appears only inside string literals."""
    network = pruned(agent.network)
    nodes = {key: (ACTIVATIONS[kind], bias) for key, _, bias, kind in network.nodes.tolist()}
    links = network.connections[["source", "recurrent", "weight"]]
    against = f" {agent.spec.unit}" if agent.spec.coach else ""
    data = {
        "TASK": {"name": agent.task.name, "settings": portable.encoded(vars(agent.task.settings))},
        "TEST_SCORE": f"{agent.test}{against}" if agent.test else None,
        "OBSERVATION_SPACE": agent.spec.observation_space,
        "ACTION_SPACE": agent.spec.action_space,
        "IS_MASKED": agent.spec.is_masked,
        "REMEMBERS": agent.task.remembers,
        "SCALING": network.scaling.tolist(),
        "OUTPUTS": list(nodes)[: network.outputs],
        "NODES": {
            key: (*nodes[key], links[network.connections["target"] == key].tolist())
            for key in network.order()
        },
    }
    constants = [
        f"{name} = {pprint.pformat(value, width=96, compact=True, sort_dicts=False)}"
        for name, value in data.items()
    ]
    runner = resources.files("neatlab.resources").joinpath("policy.py.txt").read_text("utf-8")
    functions = inspect.getsource(spaces).partition("import numpy as np\n")[2]
    return "\n".join([_HEAD, *constants, "", runner.rstrip(), ""]) + functions
