"""The `samples` section of params.yaml."""

from typing import Annotated, Literal

from msgspec import Meta

from corpusmill.core import Params, Positive

Grades = tuple[Literal["A", "B", "C"], ...]
Augmentation = Literal["back_translation", "synonyms", "reshape", "style"]


class SamplesParams(Params, frozen=True):
    text_grades: Grades = ("A", "B", "C")
    qa_grades: Grades = ("A",)
    faq_grades: Grades = ("A", "B", "C")
    continuation_grades: Grades = ("B",)
    dialogue_grades: Grades = ("A", "B")
    max_answer_chars: Positive = 1200
    question_similarity: Annotated[float, Meta(ge=0.5, le=1)] = 0.9
    approved_only: bool = False
    min_model_grade: Annotated[int, Meta(ge=0, le=5)] = 0
    augment: tuple[Augmentation, ...] = ()
