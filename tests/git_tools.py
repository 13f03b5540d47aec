"""Makes git repositories that are the same on every machine."""

import os
import subprocess

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{who}_NAME": "Ada" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "ada@example.org" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_DATE": "2024-03-05T12:00:00Z" for who in ("AUTHOR", "COMMITTER")},
}


def git(folder, *arguments, stdin=None):
    return subprocess.run(
        ["git", "-C", folder, *arguments],
        env={**os.environ, **GIT_ENVIRONMENT},
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()


def commit_all(folder, tag=None):
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "Change")
    if tag:
        git(folder, "tag", "-a", "-m", tag, tag)
    return git(folder, "rev-parse", "HEAD")
