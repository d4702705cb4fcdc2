"""The one pull request, through GitHub's REST API."""

import re
from typing import Any

import httpx

from tabloc.errors import TablocError

_START, _END = "<!-- tabloc -->", "<!-- /tabloc -->"
_OURS = re.compile(f"^{_START}.*?^{_END}", re.DOTALL | re.MULTILINE)
_PERMISSIONS = (
    " The job needs `pull-requests: write`, and the repository's setting \"Allow GitHub Actions to"
    ' create and approve pull requests".'
)


class PullRequests:
    def __init__(self, api: str, repository: str, token: str, head: str, base: str) -> None:
        self._url = f"{api}/repos/{repository}/pulls"
        self._owner = repository.partition("/")[0]
        self._head, self._base = head, base
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
        }

    def has_merged(self, commit: str) -> bool:
        closed = self._list("closed")
        return any(pull["merged_at"] and pull["head"]["sha"] == commit for pull in closed)

    def describe(self, summary: str, *, has_changes: bool) -> str:
        """Opens it if need be, and gives its address. What people added to its text stays."""
        ours = f"{_START}\n{summary}\n{_END}"
        for pull in self._list("open"):
            body, found = _OURS.subn(lambda _: ours, pull["body"] or "", count=1)
            body = body if found else f"{body}\n\n{ours}".lstrip()
            self._call("PATCH", f"/{pull['number']}", json={"body": body})
            return str(pull["html_url"])
        if not has_changes:
            return ""
        new = {"title": "Update translations", "head": self._head, "base": self._base, "body": ours}
        return str(self._call("POST", json=new)["html_url"])

    def _list(self, state: str) -> Any:
        query = {"state": state, "head": f"{self._owner}:{self._head}", "base": self._base}
        return self._call("GET", params=query)

    def _call(self, method: str, path: str = "", **request: Any) -> Any:
        try:
            reply = httpx.request(
                method, self._url + path, headers=self._headers, timeout=60, **request
            )
        except httpx.HTTPError as error:
            raise TablocError(f"GitHub's API did not answer: {error}") from None
        if not reply.is_success:
            advice = _PERMISSIONS if reply.status_code == httpx.codes.FORBIDDEN else ""
            raise TablocError(f"GitHub answered {reply.status_code}: {reply.text[:500]}{advice}")
        return reply.json()
