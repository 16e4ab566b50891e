"""Questions about the collection, or about one picture."""

import re
from pathlib import Path

from veduta.errors import VedutaError
from veduta.heritage.describe.answers import Answer
from veduta.heritage.describe.questions.answering import answer_question
from veduta.heritage.describe.questions.claims import Claims
from veduta.store.database import Store
from veduta.store.entities import list_entities
from veduta.store.photos import find_photo
from veduta.text import well_formed

MAX_QUESTION = 500  # characters


def ask(store: Store, question: str, photo: str | None = None, *, model: str | None = None) -> Answer:
    """`photo` is a picture file, or the id or name of a library photo."""
    question = " ".join(well_formed(question).split())
    if len(question) > MAX_QUESTION:
        raise VedutaError(
            f"A question is limited to {MAX_QUESTION} characters; this one has {len(question):,}."
        )
    if not re.search(r"\w", question):
        raise VedutaError("Give a question to answer.")
    if photo is None:
        return answer_question(store, Claims(list_entities(store)), question)
    from veduta.heritage.describe.about_picture import answer_about_picture

    path = Path(photo)
    if path.is_dir():
        raise VedutaError(f"{path} is a folder. Give one picture to ask about.")
    return answer_about_picture(store, question, path if path.is_file() else find_photo(store, photo), model)
