"""The commit, its time and the branch that were measured, from CI variables or from git."""

import os
import subprocess

# GitHub, GitLab, Buildkite, CircleCI, Azure, Bitbucket, Travis and Jenkins.
COMMIT_VARIABLES = (
    *("GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "BUILD_SOURCEVERSION"),
    *("BITBUCKET_COMMIT", "TRAVIS_COMMIT", "GIT_COMMIT"),
)
# A pull request's own branch comes before the variable that then names its target or its merge.
BRANCH_VARIABLES = (
    *("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BUILDKITE_BRANCH"),
    *("CIRCLE_BRANCH", "SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH", "BITBUCKET_BRANCH"),
    *("TRAVIS_PULL_REQUEST_BRANCH", "TRAVIS_BRANCH", "CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"),
)
TARGET_VARIABLES = (
    *("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CHANGE_TARGET"),
    *("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "SYSTEM_PULLREQUEST_TARGETBRANCH"),
    "BITBUCKET_PR_DESTINATION_BRANCH",
)


def checkout_metadata(commit: str | None) -> dict[str, str]:
    """What is known of `commit`, `time` and `branch`. A given `commit` supplies only its time."""
    built = _first(COMMIT_VARIABLES) or "HEAD"
    described = _git("show", "-s", "--format=%H %cI", "--end-of-options", f"{commit or built}^0")
    full, _, time = described.partition(" ")
    found = {"commit": commit or full or built.removeprefix("HEAD"), "branch": _branch()}
    if not time and commit in (None, built):
        time = os.environ.get("CI_COMMIT_TIMESTAMP", "")
    return {name: value for name, value in (found | {"time": time}).items() if value}


def _branch() -> str:
    branch = _short(_first(BRANCH_VARIABLES)) or _git("branch", "--show-current")
    # A pull request from a fork's own main must not enter the history of the real one.
    return f"fork/{branch}" if branch and branch == _short(_first(TARGET_VARIABLES)) else branch


def _short(reference: str) -> str:
    return reference.removeprefix("refs/heads/").removeprefix("origin/")


def _first(variables: tuple[str, ...]) -> str:
    return next(filter(None, map(os.environ.get, variables)), "")


def _git(*arguments: str) -> str:
    """Empty without git, outside a repository, or for a commit that it lacks."""
    command = ["git", "-c", "log.showSignature=false", *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
