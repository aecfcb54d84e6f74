"""A birth as a table: a column for each gene, and a row for each parent and each step."""

from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.birth import BLEND, Birth, Inheritance, Relative
from neatlab.algorithms.genes.alignment import aligned
from neatlab.exchange.tables import csv_text
from neatlab.gui.panes.births.wording import letter
from neatlab.network.activations import ACTIVATIONS
from neatlab.runs.ancestry import connection_name, node_name
from neatlab.runs.mutation import Mutation
from neatlab.tasks.task import Spec

MUTATED = "pink"
BLENDED = "orange"
PARENT_COLOURS = ("blue", "green", "#8f7ae5", "#999933", "#a8744a", "#22aabb")
STRONG, GIVEN, SPARE = 0.6, 0.34, 0.08  # how much colour fills a cell


def donor_colour(donor: int) -> str:
    return BLENDED if donor == BLEND else PARENT_COLOURS[donor % len(PARENT_COLOURS)]


class GeneId(NamedTuple):
    """Identifies a connection by its innovation number, or a node by its key."""

    is_node: bool
    number: int


class GeneValue(NamedTuple):
    number: float  # a weight or a bias
    switch: Any  # whether a connection is enabled, or a node's activation


class GeneCell(NamedTuple):
    """One cell of the table. `fill` is the opacity of its box; at 0 the cell is only a note."""

    text: str
    colour: str
    fill: float
    mark: str = ""  # a letter before the text
    is_off: bool = False


class BirthGenes:
    """The genes of a birth, as columns: connections by innovation number, and then nodes.

    The rows are the first `parents` parents, the inherited genes if they differ from both a
    parent's and the child's, the mutation, and the child.
    """

    def __init__(self, birth: Birth, spec: Spec, parents: int) -> None:
        self.birth = birth
        self.mutation = Mutation.of(birth)
        self._spec = spec
        shown = birth.parents[:parents]
        self._parents = [_values(parent) for parent in shown]
        self._child = _values(birth.child)
        self._inherited = _values(birth.inherited) if birth.inherited else self._child
        self.donors = _donors(birth.inherited) if birth.inherited else {}
        self._links = {
            int(link["innovation"]): link
            for genome in (*shown, birth.inherited or birth.child, birth.child)
            for link in genome.connections
        }
        self._kinds: dict[int, str] = {}
        if len(birth.parents) == len(shown) == 2:
            rows = aligned(shown[0].connections, shown[1].connections)
            self._kinds = dict(rows[["innovation", "kind"]].tolist())
        genomes = [*self._parents, self._inherited, self._child]
        everything = sorted({gene for genome in genomes for gene in genome})
        has_biases = any(gene.is_node and own[gene].number for own in genomes for gene in own)
        has_nodes = has_biases or self.mutation.switched.nodes
        self.genes = [gene for gene in everything if has_nodes or not gene.is_node]

        self._is_mutated = not self.mutation.is_empty
        self._has_stage = self._is_mutated and (len(birth.parents) != 1 or BLEND in self.origins)
        self.headings = [(f"Parent {letter(at)}", donor_colour(at)) for at in range(len(shown))]
        if self._has_stage and birth.inherited:
            self.headings.append((birth.inherited.name, "text"))
        self.headings += [("Mutation", MUTATED)] * self._is_mutated + [("Child", "text")]

    @property
    def origins(self) -> list[int]:
        """The indices of the parents that gave any gene, with BLEND for a mixture."""
        return sorted(set(self.donors.values()))

    def first_changed(self) -> int:
        """Return the column of the first new gene, or else of the first mutated one."""
        mutation = self.mutation
        for genes in (mutation.new, mutation.lost, mutation.switched, mutation.changed):
            if genes.connections:
                return self.genes.index(GeneId(False, genes.connections[0]))
        return 0

    def is_touched(self, gene: GeneId) -> bool:
        return self._inherited.get(gene) != self._child.get(gene)

    def step(self, gene: GeneId) -> float:
        """Return how far mutation moved an inherited weight or bias."""
        return self._child[gene].number - self._inherited[gene].number

    def child_colour(self, gene: GeneId) -> str:
        if gene in self.donors:
            return donor_colour(self.donors[gene])
        return "muted" if gene in self._inherited else MUTATED

    def title(self, gene: GeneId) -> tuple[str, str, str]:
        """Return the three lines above a gene's column."""
        if gene.is_node:
            return "", "bias of", node_name(gene.number, self._spec)
        link = self._links[gene.number]
        arrow = "↺" if link["recurrent"] else "→"
        source, target = (node_name(link[end], self._spec) for end in ("source", "target"))
        return str(gene.number), source, f"{arrow} {target}"

    def cells(self, gene: GeneId) -> list[GeneCell | None]:
        """Return a gene's cells, one for each row."""
        donor = self.donors.get(gene)
        cells: list[GeneCell | None] = []
        for place, parent in enumerate(self._parents):
            fill = GIVEN if donor in (place, BLEND) else SPARE
            absent = GeneCell(self._kind(gene), "muted", 0) if self._kind(gene) else None
            cells.append(_cell(gene, parent, donor_colour(place), fill) or absent)
        colour = self.child_colour(gene)
        if self._has_stage:
            cells.append(_cell(gene, self._inherited, colour, GIVEN, self._mark(donor)))
        if self._is_mutated:
            cells.append(self._change(gene))
        mark = "" if self._has_stage else self._mark(donor)
        return [*cells, _cell(gene, self._child, colour, GIVEN, mark)]

    def story(self, gene: GeneId) -> str:
        """Return the tooltip that tells where a gene came from, and how it changed."""
        lines = [self._name(gene)]
        kind = self._kinds.get(gene.number) if not gene.is_node else None
        lines += [] if gene.is_node else [f"Innovation {gene.number}" + f", {kind}" * bool(kind)]
        before, after = self._inherited.get(gene), self._child.get(gene)
        if gene in self.donors and before:
            lines.append(f"Inherited {_spelled(gene, before)}: {self._origin(gene)}")
            held = [parent[gene] for parent in self._parents if gene in parent]
            if not gene.is_node and len(self._parents) > 1 and not all(own.switch for own in held):
                outcome = "it was enabled again" if before.switch else "it stayed so"
                lines.append(f"A parent had it disabled, and {outcome}")
        if before and after and before != after:
            lines.append(f"Mutated to {_spelled(gene, after)}")
        elif after and not before:
            lines.append(f"Added by mutation: {_spelled(gene, after)}")
        elif not after:
            lines.append("Removed by mutation" if before else "Not inherited")
        return "\n".join(lines)

    def csv(self) -> str:
        names = [f"parent_{letter(place).lower()}" for place in range(len(self._parents))]
        names += ["inherited", "child"]
        genomes = [*self._parents, self._inherited, self._child]
        header = [f"{name}{suffix}" for name in names for suffix in ("", "_state")]
        rows = [
            [
                "" if gene.is_node else gene.number,
                self._name(gene),
                self._origin(gene),
                *(cell for genome in genomes for cell in _csv_cells(gene, genome.get(gene))),
            ]
            for gene in self.genes
        ]
        return csv_text(["innovation", "gene", "origin", *header], rows)

    def _name(self, gene: GeneId) -> str:
        if gene.is_node:
            return f"bias of {node_name(gene.number, self._spec)}"
        return connection_name(self._links[gene.number], self._spec)

    def _origin(self, gene: GeneId) -> str:
        if gene not in self.donors or self.birth.inherited is None:
            return "mutation" if gene not in self._inherited and gene in self._child else ""
        donor = self.donors[gene]
        return self.birth.inherited.blend if donor == BLEND else f"from {letter(donor)}"

    def _kind(self, gene: GeneId) -> str:
        return "" if gene.is_node else self._kinds.get(gene.number, "")

    def _mark(self, donor: int | None) -> str:
        """Return the letter of the parent that gave a gene, so that colour is not the only sign."""
        has_choice = len(self.birth.parents) > 1
        return letter(donor) if donor is not None and donor != BLEND and has_choice else ""

    def _change(self, gene: GeneId) -> GeneCell | None:
        before, after = self._inherited.get(gene), self._child.get(gene)
        if before == after:
            return None
        if before is None or after is None:
            return GeneCell("removed" if after is None else "new", MUTATED, STRONG)
        if before.switch != after.switch:
            return GeneCell(_state(gene, after), MUTATED, STRONG)
        step = self.step(gene)
        return GeneCell(f"{'▲' if step > 0 else '▼'} {_size(abs(step))}", MUTATED, 0.2)


def _values(genome: Relative | Inheritance) -> dict[GeneId, GeneValue]:
    links = genome.connections[["innovation", "weight", "enabled"]].tolist()
    nodes = genome.nodes[["key", "bias", "activation"]].tolist()
    return {
        GeneId(is_node, number): GeneValue(*value)
        for is_node, genes in ((False, links), (True, nodes))
        for number, *value in genes
    }


def _donors(inherited: Inheritance) -> dict[GeneId, int]:
    donors = np.concatenate([inherited.connection_donors, inherited.node_donors])
    return dict(zip(_values(inherited), donors.tolist(), strict=True))


def _cell(
    gene: GeneId, genome: dict[GeneId, GeneValue], colour: str, fill: float, mark: str = ""
) -> GeneCell | None:
    if (value := genome.get(gene)) is None:
        return None
    text = f"{'−' if value.number < 0 else '+'}{_size(abs(value.number))}"
    return GeneCell(text, colour, fill, mark, is_off=not gene.is_node and not value.switch)


def _size(size: float) -> str:
    if 0 < size < 0.005:
        return f"{size:.1g}"
    return f"{size:.2f}" if size < 100 else f"{size:.0f}"


def _state(gene: GeneId, value: GeneValue) -> str:
    if gene.is_node:
        return str(ACTIVATIONS[value.switch])
    return "enabled" if value.switch else "disabled"


def _spelled(gene: GeneId, value: GeneValue) -> str:
    return f"{value.number:+.4g} ({_state(gene, value)})"


def _csv_cells(gene: GeneId, value: GeneValue | None) -> tuple[float | str, str]:
    return ("", "") if value is None else (value.number, _state(gene, value))
