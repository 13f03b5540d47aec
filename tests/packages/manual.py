"""Reads the manual as GitHub does, and picks out its examples and links."""

import functools
import re
import subprocess
from dataclasses import dataclass, field
from xml.etree import ElementTree

from harness import ROOT

PAGES = sorted(
    str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)
CALL = re.compile(r"""(?:^|[|;&('"] *|\b[A-Z_]+=\S* )(?:sigtrail|scripts/run) (?=\S)""")
SHELL_LANGUAGES = ("", "sh")


@dataclass
class Step:
    command: str
    shown: list = field(default_factory=list)


@functools.cache
def tree(page):
    command = ["cmark-gfm", "--extension", "table", "--to", "xml", ROOT / page]
    return ElementTree.fromstring(subprocess.check_output(command))


def nodes(page, kind):
    return tree(page).findall(f".//{{*}}{kind}")


def blocks(page):
    """The (language, text) of each code block."""
    return [(node.get("info", ""), node.text) for node in nodes(page, "code_block")]


def blocks_in(language):
    return [text for page in PAGES for found, text in blocks(page) if found == language]


def spans(page):
    return [node.text for node in nodes(page, "code")]


def links(page):
    return [node.get("destination") for kind in ("link", "image") for node in nodes(page, kind)]


def anchors(page):
    titles = (
        "".join(part.text or "" for part in node.iter() if not len(part))
        for node in nodes(page, "heading")
    )
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def joined_lines(text):
    return re.sub(r" *\\\n *", " ", text).splitlines()


def calls(text):
    """The lines that start the program, without their comments."""
    return [re.sub(r" +# .*", "", line) for line in joined_lines(text) if CALL.search(line)]


def is_synopsis(command):
    """Whether it has a placeholder: a word in capitals, outside quotes and variables."""
    bare = re.sub(r"""'[^']*'|"[^"]*"|\$\w+|\b[A-Z_]+=|@HEAD\b""", "", command)
    return bool(re.search(r"(?<![\w/.])[A-Z]{3,}(?![\w/])", bare))


def sessions(page):
    """The examples that show their output, each as a list of steps."""
    found, previous = [], ""
    for language, text in blocks(page):
        if language == "text":
            (command,) = calls(previous)
            found.append([Step(command, text.splitlines())])
        elif language == "console":
            found.append([])
            for line in joined_lines(text):
                if line.startswith("$ "):
                    found[-1].append(Step(line[2:]))
                else:
                    found[-1][-1].shown.append(line)
        previous = text
    return found


def other_calls(page):
    """The commands that stand alone in a block, or in the text."""
    texts = [text for language, text in blocks(page) if language in SHELL_LANGUAGES]
    return [command for text in texts + spans(page) for command in calls(text)]


def first_absent(shown, output):
    """The first shown line that the output lacks, in that order, or None."""
    remaining = iter(output.splitlines())
    for line in shown:
        start = line.removesuffix("...").rstrip()
        is_cut = line.endswith("...")
        if start and not any(x.startswith(start) if is_cut else x == line for x in remaining):
            return line
    return None
