"""The queries for how words are understood, and for the concepts."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema.context import Info
from fkg.api.schema.style_inputs import StyleInput
from fkg.api.schema.styles import Style
from fkg.domain import styles
from fkg.knowledge.concepts import teaching


@strawberry.type(description="A phrase that has stored edges and takes part in `rising`.")
class Concept:
    style: Style = field(description="Its phrase, and the category or group that it is looked for in.")
    saved: bool = field(description="Whether `fkg concept` saved it. The others ship with fkg.")
    answers: int = field(description="The yes and no answers that it has been taught with.")
    looks: int = field(description="The looks that are estimated to wear it.")
    precision: float | None = field(description="The estimated share of them that do. Null if there are none.")


@strawberry.type
class ConceptQuery:
    @field(description="What a style's words are taken to mean, in any question.", graphql_type=Style)
    def understand(
        self, info: Info, style: Annotated[StyleInput, argument(description='Such as `{text: "cargo pants"}`.')]
    ) -> styles.Style:
        return info.context.style(style.words())

    @field(description="The saved concepts and the starter ones, in alphabetical order.", graphql_type=list[Concept])
    def concepts(self, info: Info) -> list[teaching.ConceptSummary]:
        info.context.need_estimates()
        return info.context.count(teaching.summarise_concepts)
