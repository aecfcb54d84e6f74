"""Take a run apart, and compare two settings over many seeds: python examples/analysis.py"""

import networkx as nx
import numpy as np

import neatlab

summary = neatlab.evolve("xor", seed=1).finish()
run = neatlab.read(summary.run)

history = run.history  # pandas.DataFrame(history) is a table
grown = history["generation"][history["hidden_nodes"] > 0][0]
print(f"The first hidden node came in generation {grown}, of {run.generations}.")

last = run.population(-1)
rivals = [genome for genome in last if round(genome([1, 1])[0]) == 0]
print(f"{len(rivals)} of the last {len(last)} genomes answer 0 for 1, 1.")

graph = run.champion.graph
print("The champion's longest path:", [graph.nodes[n]["name"] for n in nx.dag_longest_path(graph)])

study = neatlab.study("xor", vary={"mutation.structural": [True, False]}, trials=3, seed=1)
for arm in study.arms:
    scores = [trial.champion.test_score.mean for trial in study.trials if trial.arm == arm]
    print(f"{arm}: a median of {np.median(scores):g} cases right")
