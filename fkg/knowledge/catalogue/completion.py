"""What to add to a partial outfit, from a catalogue's products."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from fkg.knowledge.catalogue.catalogue import Catalogue, ProductFilter
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.completion import Completion, OutfitCompleter, Suggestion
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.wearer import implied_gender
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot


@dataclass(frozen=True, kw_only=True)
class OutfitQuestion:
    among: Slice
    # The wearer's own garments, and the rows of the products that the outfit has already.
    wearing: Sequence[DescribedGarment] = ()
    products: Sequence[int] = ()
    where: ProductFilter = field(default_factory=ProductFilter)

    def garments(self, catalogue: Catalogue) -> list[DescribedGarment]:
        return [*self.wearing, *map(catalogue.garment_at, self.products)]

    def with_wearer(self, catalogue: Catalogue) -> Self:
        """What the question leaves open about the wearer is taken from the garments. Else they are no child."""
        garments = self.garments(catalogue)
        gender = self.among.gender or self.where.gender or implied_gender(garments)
        is_child = self.where.for_children
        if is_child is None:
            age = self.among.age_group
            is_child = age == "child" if age else any(one.for_child for one in garments)
        among = replace(self.among, gender=gender, age_group=self.among.age_group or ("child" if is_child else None))
        return replace(self, among=among, where=replace(self.where, gender=gender, for_children=is_child))

    def candidate_rows(self, catalogue: Catalogue) -> Numbers:
        allowed = catalogue.filtered(self.where) & catalogue.of_kinds()
        return catalogue.articles(allowed & catalogue.other_articles(self.products) if self.products else allowed)


def complete_from_catalogue(
    snapshot: Snapshot,
    catalogue: Catalogue,
    question: OutfitQuestion,
    kind: str | None,
    first: int,
    offset: int,
    variety: float,
) -> Completion:
    question = question.with_wearer(catalogue)
    wearing = question.garments(catalogue)
    completer = OutfitCompleter(snapshot, wearing, question.among, kind)
    if completer.abstention:
        return Completion([], [], [], abstention=completer.abstention)
    candidates, rows = catalogue.candidates, question.candidate_rows(catalogue)
    order, allowed = completer.best(candidates, offset + first, variety, rows)
    rows = rows[order[offset:]]
    fits = completer.explain([candidates[row] for row in rows])
    suggestions = [
        Suggestion(candidates[row].style, product.id, fit, product)
        for row, product, fit in zip(rows, catalogue.products_at(rows), fits, strict=True)
    ]
    return Completion(suggestions, [], [], int(allowed.sum()))
