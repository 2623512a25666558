"""How the routes that judge runs answer."""

from typing import Any

from fastapi import Response

from app.analysis.report import markdown_report
from app.analysis.statuses import STATUS_HEADER, STATUSES
from app.analysis.views import View
from app.api.downloads import TABLE_RESPONSES, add_warnings, name_download, table_response
from app.tables.options import TableOptions
from app.tables.writers.formats import FORMATS

_STATUS = {"description": "The gate's status", "schema": {"type": "string", "enum": STATUSES}}
JUDGED_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: TABLE_RESPONSES[200]
    | {"headers": TABLE_RESPONSES[200]["headers"] | {STATUS_HEADER: _STATUS}}
}


def judged_response(view: View, options: TableOptions, name: str) -> Response:
    """The table, or as Markdown the whole report, with the status in a header."""
    if options.format == "markdown" and view.is_report:
        response = Response(markdown_report(view), media_type=FORMATS["markdown"].media_type)
        name_download(response, name, FORMATS["markdown"].extension)
        add_warnings(response, view.shaped.warnings)
    else:
        response = table_response(view.shaped, options, name)
    response.headers[STATUS_HEADER] = view.outcome.status
    return response
