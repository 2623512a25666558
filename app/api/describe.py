"""What a file holds, without storing it."""

from fastapi import APIRouter
from pydantic import Field

from app.api.pages import Page, Window, page_of
from app.api.parameters import CurrentSettings, Options
from app.api.turns import CurrentTurns
from app.api.uploads import Uploads, upload_body
from app.example import EXAMPLE
from app.store.derivation import derive
from app.store.runs import Details
from app.tables.conversion import tabulate
from app.tables.inputs import read_inputs
from parsers import InputError

router = APIRouter(prefix="/api/v1", tags=["convert"])


class Description(Details):
    """What the file's run document would say of it, and a page of one table."""

    format: str
    warnings: list[str]
    page: Page = Field(description="Of the table that the table options give.")


@router.post("/describe", summary="Describe a file", openapi_extra=upload_body(["file"], EXAMPLE))
async def describe_file(
    options: Options,
    window: Window,
    uploads: Uploads,
    settings: CurrentSettings,
    turns: CurrentTurns,
) -> Description:
    """The body is one file, raw or multipart, plain or gzipped. Nothing is stored."""
    if len(uploads) > 1:
        raise InputError(f"the body has {len(uploads)} files; send one a request")

    def work() -> Description:
        reports = read_inputs([uploads[0].as_input()], options.pattern, settings.limits)
        (report,) = reports.values()
        said = derive(report, options.pattern).description
        page = page_of(tabulate(reports, options, settings.limits), window)
        return Description(
            **said["details"], format=said["format"], warnings=said["warnings"], page=page
        )

    return await turns.run_on(uploads, work)
