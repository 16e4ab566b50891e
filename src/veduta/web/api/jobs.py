from dataclasses import replace

from fastapi import APIRouter
from fastapi.responses import FileResponse

from veduta import NotFoundError
from veduta.web.jobs import Job
from veduta.web.studio import Here

router = APIRouter(prefix="/api/jobs", tags=["Jobs"])


@router.get("")
async def list_jobs(studio: Here) -> list[Job]:
    """Recent jobs, oldest first, without their results."""
    return [replace(job, result=None) for job in studio.jobs.all()]


@router.get("/{job_id}")
def job(studio: Here, job_id: str) -> Job:
    """A job's progress and, once its state is `done`, its result."""
    return studio.jobs.get(job_id)


@router.post("/{job_id}/cancel")
def cancel(studio: Here, job_id: str) -> Job:
    """Stop a job at its next step. What it has finished is kept."""
    return studio.jobs.cancel(job_id)


@router.get("/{job_id}/download", response_class=FileResponse)
def download(studio: Here, job_id: str) -> FileResponse:
    """What a campaign or an export wrote."""
    file = studio.jobs.get(job_id).download
    if not (file and file.is_file()):
        raise NotFoundError("This job has nothing to download, or no longer. Run it again.")
    return FileResponse(file, filename=file.name)
