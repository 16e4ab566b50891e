from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from veduta import Answer, Entity
from veduta.results import plain
from veduta.web.jobs import Job, results_of
from veduta.web.studio import LINKS, Here

router = APIRouter(prefix="/api", tags=["Entities and questions"])


class Naming(BaseModel):
    name: str


class Question(BaseModel):
    question: str
    photo: str | None = Field(None, description="The id of the photo that it is about")


@router.get("/entities")
def entities(studio: Here, name: str | None = None, category: str | None = None) -> list[Entity]:
    """The entities, with their facts."""
    return studio.library.entities(name, category=category) if studio.library.exists else []


@router.patch("/entities/{number}")
def rename(studio: Here, number: int, new: Naming) -> Entity:
    """Rename an entity."""
    return studio.library.rename_entity(f"#{number}", new.name)


@router.post("/entities/{number}/merge")
def merge(studio: Here, number: int, into: Naming) -> Entity:
    """Give an entity's photos, names and facts to the one named."""
    return studio.library.merge_entities(f"#{number}", into.name)


@router.post("/learn", status_code=202)
def learn(studio: Here) -> Job:
    """Learn the library's entities, and suggest them for unlabelled photos."""
    return studio.jobs.submit(
        "learn", "Learning", "/review", lambda job: studio.library.learn(progress=job.progress)
    )


@router.get("/suggestions")
def suggestions(
    studio: Here, entity: str | None = None, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> list[dict[str, str | int | float]]:
    """Open suggestions, the surest first. Answer one by editing its photo."""
    return [plain(each) for each in studio.library.suggestions(entity, limit=limit)]


@router.post("/photos/{photo_id}/identify", status_code=202)
def identify(studio: Here, photo_id: str) -> Job:
    """Name the entity that a photo shows, or none."""
    file = studio.media.largest(photo_id)
    return studio.jobs.submit(
        "identify",
        "Identifying",
        LINKS.photo(photo_id),
        lambda job: results_of(studio.library.identify([file], progress=job.progress)),
    )


@router.post("/photos/{photo_id}/caption", status_code=202)
def caption(studio: Here, photo_id: str) -> Job:
    """Write a machine caption. It never replaces the cataloguer's."""
    original = studio.media.original(photo_id)
    return studio.jobs.submit(
        "caption",
        "Writing a caption",
        LINKS.photo(photo_id),
        lambda job: results_of(studio.library.caption([original], progress=job.progress)),
    )


@router.post("/ask")
def ask(studio: Here, asked: Question) -> Answer:
    """Answer from the library, with sources. The answer is null when it does not know."""
    return studio.library.ask(asked.question, photo=studio.photo(asked.photo).id if asked.photo else None)
