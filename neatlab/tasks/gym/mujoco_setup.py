"""This module sets up MuJoCo's logging and drawing. It never changes the physics."""

import logging
import os
import sys
from typing import Any

import gymnasium


def is_mujoco(id: str) -> bool:
    entry_point = getattr(gymnasium.registry.get(id), "entry_point", None)
    return isinstance(entry_point, str) and entry_point.startswith("gymnasium.envs.mujoco.")


def route_warnings() -> None:
    """Send MuJoCo's warnings to `logging`, or it would print them and leave a log file behind."""
    import mujoco

    mujoco.set_mju_user_warning(logging.getLogger("mujoco").info)


def prepare_drawing(environment: Any) -> None:
    """Make a MuJoCo environment quick to draw, with a tracking camera. Leave other kinds alone."""
    if not hasattr(environment, "mujoco_renderer"):
        return
    import mujoco

    model = environment.model
    # Shadows, reflections and multisampling make drawing ten times slower without a GPU.
    model.light_castshadow[:] = model.mat_reflectance[:] = model.vis.quality.offsamples = 0
    # A good runner leaves both the stock camera and the painted part of the floor in seconds.
    if (camera := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_CAMERA, "track")) >= 0:
        environment.mujoco_renderer.camera_id = camera
    floors = (model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE) & (model.geom_matid >= 0)
    model.geom_size[floors, :2] = 0  # a size of 0 makes the floor endless
    model.mat_texrepeat[model.geom_matid[floors]] = 1
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("MUJOCO_GL", "egl")
