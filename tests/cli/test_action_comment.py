"""The action's pull-request comment, against a mock of GitHub's API on localhost."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from formats import Comment
from action_steps import Job
from harness import write_files

BOT = {"login": "github-actions[bot]", "type": "Bot"}
OWNER = {"login": "owner", "type": "User"}
VISITOR = {"login": "visitor", "type": "User"}
AUTHORS = {"Bearer workflow": BOT, "Bearer personal": OWNER, "Bearer fork": BOT}
THREAD = "/repos/acme/kit/issues/7/comments"
OLD = "def run(job): pass\ndef stop(): pass\n"
BROKEN = "def run(job): pass\n"


class Api(BaseHTTPRequestHandler):
    def answer(self):
        server, url, token = self.server, urlsplit(self.path), self.headers["Authorization"]
        author, query = AUTHORS[token], dict(parse_qsl(url.query))
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        if server.is_down:
            return 502, {}
        if url.path == "/user":
            return (403, {}) if author == BOT else (200, author)
        if self.command == "GET" and url.path == THREAD:
            size = min(int(query.get("per_page", 30)), 100)
            start = (int(query.get("page", 1)) - 1) * size
            return 200, server.comments[start : start + size]
        if token == "Bearer fork":
            return 403, {"message": "Resource not accessible by integration"}
        if len(sent.get("body", "")) > 65536:
            return 422, {"message": "Body is too long"}
        server.writes.append(self.command)
        if self.command == "POST" and url.path == THREAD:
            return 201, server.add(author, sent["body"])
        number = int(url.path.removeprefix("/repos/acme/kit/issues/comments/"))
        (comment,) = [comment for comment in server.comments if comment["id"] == number]
        if self.command == "DELETE":
            server.comments.remove(comment)
            return 204, None
        comment.update(sent)
        return 200, comment

    def do_GET(self):
        status, content = self.answer()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(b"" if content is None else json.dumps(content).encode())

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class GitHub(HTTPServer):
    """The API, and a runner for the action's own steps."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Api)
        self.folder, self.comments, self.writes, self.is_down = folder, [], [], False
        self.numbers = itertools.count(1)
        self.event = {"pull_request": {"number": 7, "head": {"sha": "abc1234"}}}

    def add(self, user, body):
        self.comments.append({"id": next(self.numbers), "user": user, "body": body})
        return self.comments[-1]

    def push(self, new, old=OLD, token="workflow", key="", baseline="old"):
        """Runs the action on a new version, and returns what its comment step logs."""
        files = {"old/kit.py": old, "new/kit.py": new, "event.json": json.dumps(self.event)}
        write_files(self.folder, files)
        inputs = {"baseline": baseline, "inputs": "new", "token": token, "comment-key": key}
        job = Job(
            self.folder,
            {f"inputs.{name}": value for name, value in inputs.items()},
            no_proxy="127.0.0.1",
            XDG_CACHE_HOME=str(self.folder / "cache"),
            GITHUB_API_URL=f"http://127.0.0.1:{self.server_port}",
            GITHUB_EVENT_PATH=str(self.folder / "event.json"),
            GITHUB_REPOSITORY="acme/kit",
            GITHUB_WORKFLOW="CI",
            GITHUB_JOB="interface",
        )
        job.check(self.folder)
        done = job.run("comment", self.folder)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout


@pytest.fixture
def github(tmp_path):
    with GitHub(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_one_comment_follows_the_pull_request(github):
    github.push(OLD)
    assert github.comments == []
    github.push(BROKEN)
    github.push(BROKEN)
    (comment,) = github.comments
    assert "Check failed" in comment["body"] and "kit.stop" in comment["body"]
    github.push(OLD)
    assert "Check passed" in comment["body"] and "kit.stop" not in comment["body"]
    github.push(OLD, baseline="missing")
    assert "could not run" in comment["body"] and "passed" not in comment["body"]
    assert github.writes == ["POST", "PATCH", "PATCH"]


@pytest.mark.parametrize("token, author", [("workflow", BOT), ("personal", OWNER)])
def test_it_finds_its_own_among_many_and_leaves_the_others(github, token, author):
    github.push(BROKEN, token=token)
    body = github.comments.pop()["body"]
    for user, text in [(VISITOR, body), (author, f"> {body}"), (None, "")] * 70:
        github.add(user, text)
    others = [dict(comment) for comment in github.comments]
    own = github.add(author, body)
    github.add(author, body)
    github.push(OLD, token=token)
    assert github.comments == [*others, own] and "Check passed" in own["body"]


def test_each_key_has_a_comment(github):
    github.push(BROKEN, key="arm --> @all")
    github.push(OLD + "def pause(): pass\n", key="x86")
    failed, passed = (comment["body"] for comment in github.comments)
    assert "Check failed" in failed and "Check passed" in passed and "@all" not in failed


def test_what_keeps_it_from_writing_is_a_warning(github):
    said = github.push(BROKEN, token="fork")
    assert said.startswith("::warning ") and "pull-requests: write" in said
    github.is_down = True
    assert "GitHub answered 502." in github.push(BROKEN)
    github.event = {"ref": "refs/heads/main"}
    assert "no pull request" in github.push(BROKEN)
    assert github.comments == []


def test_a_large_report_fits_and_its_text_stays_text(github):
    text = "</details><img src=x> @all #1 $(touch ran) ```"
    many = "".join(f"def f{i}(argument_with_a_long_name_{i}): pass\n" for i in range(900))
    few = "".join(f"def f{i}(): pass\n" for i in range(900))
    assert github.push(f"def a(y): pass\n{few}", old=f"def a(y='{text}'): pass\n{many}") == ""
    (comment,) = github.comments
    _marker, report = comment["body"].split("\n", 1)
    page = Comment(report)
    assert len(report) > 50000 and "Left out to fit a comment" in page.prose()
    assert any(text in block for block in page.blocks("diff")) and "@all" not in page.prose()
    assert not (github.folder / "ran").exists()
