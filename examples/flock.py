"""Score the whole population in one game, as for Flappy Bird: python examples/flock.py"""

import random

import neatlab


@neatlab.task(inputs=["gap", "speed"], outputs=["flap"], threshold=200, together=True)
def flock(networks):
    birds = dict.fromkeys(range(len(networks)), (0.0, 0.0))  # height and speed
    survived, gap = [0] * len(networks), 0.0
    for tick in range(1, 201):
        for index, (height, speed) in list(birds.items()):
            speed = 0.1 if networks[index]([gap - height, speed])[0] > 0.5 else speed - 0.03
            birds[index], survived[index] = (height + speed, speed), tick
            if tick % 20 == 0 and abs(height + speed - gap) > 0.25:
                del birds[index]
        if tick % 20 == 0:
            gap = random.uniform(-0.5, 0.5)
    return survived


if __name__ == "__main__":
    summary = neatlab.evolve(flock, {"run.generations": 30}, seed=1).finish()
    print(summary.message, "Test score:", summary.champion.score)
