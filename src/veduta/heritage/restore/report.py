"""A batch's report: one HTML file that needs no other, with a before-and-after slider for each picture."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template
from urllib.parse import quote

from veduta.heritage.restore.records import Restored, Settings
from veduta.pictures import PictureError, new_file, read_picture
from veduta.results import Failure

PREVIEW_SIDE = 1200
# The previews are inside the file, so a large batch is reported in parts of about 25 MB.
PICTURES_PER_REPORT = 50

_FIGURE = Template("""<figure>
<div class="compare" style="max-width: min(${width}px, ${ratio} * 88vh)">
<img src="$after" alt="$name, restored"><img class="before" src="$before" alt="$name, the original">
<span class="label">Before</span><span class="label after">After</span>
<input type="range" value="50" step="any" aria-label="How much of the original of $name to show">
</div>
<figcaption><a href="$link">$output</a>
<span>Fidelity $fidelity</span><span>$found</span>$fallback</figcaption>
</figure>""")


def write_reports(
    out: Path, results: Sequence[Restored], failed: Sequence[Failure], settings: Settings
) -> tuple[Path, ...]:
    template = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    gentler = sum(1 for result in results if result.fallback)
    summary = (
        f"{len(results)} restored, {gentler} of them more gently than asked; {len(failed)} failed. "
        f"Scale {settings.scale}, strength {settings.strength:g}, tone {settings.tone}."
    )
    # Names only: the report may be sent to someone else.
    failures = "".join(f"<li>{escape(each.path.name)}: {escape(each.reason)}</li>" for each in failed)
    starts, reports = range(0, len(results), PICTURES_PER_REPORT), []
    for number, start in enumerate(starts, 1):
        html = template.substitute(
            part=f", part {number} of {len(starts)}" if len(starts) > 1 else "",
            summary=summary,
            failures=f'<ul class="warning">{failures}</ul>' if failures else "",
            figures="\n".join(_figure(out, each) for each in results[start : start + PICTURES_PER_REPORT]),
        )
        reports.append(_save(out, f"report-part-{number}" if len(starts) > 1 else "report", html.encode()))
    return tuple(reports)


def _save(out: Path, stem: str, content: bytes) -> Path:
    """A run that changed nothing finds its report there already."""
    for earlier in sorted(out.glob(f"{stem}*.html")):
        if earlier.stat().st_size == len(content) and earlier.read_bytes() == content:
            return earlier
    return new_file(out, stem, ".html", lambda draft: draft.write_bytes(content))


def _figure(out: Path, result: Restored) -> str:
    output = result.output.relative_to(out).as_posix()
    try:
        (before, _, _), (after, width, height) = _preview(result.path), _preview(result.output)
    except PictureError as error:
        return f'<p class="warning">{escape(output)} cannot be shown: {escape(str(error))}</p>'
    fallback = f"Restored more gently, at strength {result.strength:g}: {result.fallback}."
    return _FIGURE.substitute(
        before=before,
        after=after,
        width=max(width, 320),
        ratio=f"{width / height:.3f}",
        name=escape(result.path.name),
        output=escape(output),
        link=quote(output),
        fidelity=f"{result.fidelity:.2f}",
        found=escape("Found " + ", ".join(result.found) if result.found else "No overall damage found"),
        fallback=f'<strong class="warning">{escape(fallback)}</strong>' if result.fallback else "",
    )


def _preview(path: Path) -> tuple[str, int, int]:
    image, data = read_picture(path, PREVIEW_SIDE).image, BytesIO()
    image.save(data, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(data.getvalue()).decode()}", *image.size
