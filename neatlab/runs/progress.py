"""These functions say how far a run has come, for progress bars."""

from neatlab.engine.evaluation.scores import figure
from neatlab.runs.run import Run


def share_done(run: Run) -> float | None:
    """Return how much of its nearest limit a run has used, from 0 to 1, or None if it has none."""
    spent = (
        (run.state.generation, run.limits.generations),
        (run.state.total("env_steps"), run.limits.max_steps),
        (run.state.total("seconds"), run.limits.max_seconds),
    )
    return max((min(used / limit, 1) for used, limit in spent if limit), default=None)


def progress_line(run: Run) -> str:
    """Describe the last generation in a line. The run must have played one."""
    generation = run.state.generation - 1
    score = run.history.value("champion_score", generation)
    return (
        f"generation {generation}, {run.state.total('env_steps'):,} steps, "
        f"validation {figure(score)} {run.state.spec.unit}"
    )
