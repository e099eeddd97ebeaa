"""Teaching a concept: the query for the looks to ask about, and the mutation that saves the answers."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import strawberry
from strawberry import ID, argument, field

from fkg.api.schema import limits
from fkg.api.schema.context import Context, Info
from fkg.api.schema.inputs import First
from fkg.api.schema.queries.concepts import Concept
from fkg.api.schema.queries.looks import Look
from fkg.domain.concepts import SavedConcept
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.graph.setup import prepare
from fkg.knowledge.concepts import teaching
from fkg.knowledge.concepts.understanding import StyleWords
from fkg.knowledge.queries import looks

Words = Annotated[str, argument(description='The concept\'s words, such as "barrel jeans".')]
# Of so many doubtful looks, the one whose picture shows the garment best is asked about.
CHOICE = 4


class TeachingState(NamedTuple):
    concept: teaching.ConceptSummary
    looks: list[looks.Look]
    refusal: str | None


@strawberry.type(description="A concept as it stands, and what to ask in order to sharpen it.")
class Teaching:
    concept: Concept = field(description="It need not be saved yet.")
    looks: list[Look] = field(description="Doubtful looks whose picture shows the garment, the clearest first.")
    refusal: str | None = field(description="Why `teachConcept` would be refused if it were sent as this request was.")


@strawberry.type
class TeachingQuery:
    @field(description="The looks on which a yes or no would teach a concept the most.", graphql_type=Teaching)
    def teaching(self, info: Info, text: Words, first: First = 10) -> TeachingState:
        context, first = info.context, limits.within("first", first, most=limits.ANSWERS)
        context.repeatable = False  # The refusal depends on the request's headers.
        concept = _concept_named(context, text)
        style = Style(concept.category, (), concept.phrase)
        doubtful = context.count(teaching.most_useful_looks, concept, CHOICE * first)
        shown = [look for look in looks.clearest_first(context.snapshot, doubtful, [style]) if look.marks]
        return TeachingState(
            concept=context.count(teaching.summarise_concept, style),
            looks=shown[:first],
            refusal=context.write_refusal,
        )


@strawberry.type(description="What changes the graph.")
class Mutation:
    @field(
        description="Saves a concept with answers on looks, and counts it again, as `fkg concept teach` does.",
        graphql_type=Concept,
    )
    def teach_concept(
        self,
        info: Info,
        text: Words,
        yes: Annotated[Sequence[ID], argument(description="The looks that wear it.")] = (),
        no: Annotated[Sequence[ID], argument(description="The looks that do not.")] = (),
    ) -> teaching.ConceptSummary:
        context = info.context
        context.need_to_write()
        if both := {*limits.at_most("yes", yes, limits.ANSWERS)} & {*limits.at_most("no", no, limits.ANSWERS)}:
            raise FkgError(f"The look {min(both)} is in both `yes` and `no`.")
        concept = _concept_named(context, text)
        given = {str(look): look in yes for look in [*yes, *no]}
        answers = teaching.answers_on(context.snapshot, concept, given)
        prepare(context.graph, context.taxonomy)
        return teaching.teach(context.graph, context.snapshot, concept, answers)


def _concept_named(context: Context, text: str) -> SavedConcept:
    context.style(StyleWords(text=text))  # It moves the request to the worker that estimates, and counts the phrase.
    return teaching.concept_named(context.snapshot, text)
