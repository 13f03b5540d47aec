"""Reads what `dump` writes, so that tests can ask about one entity."""

import shlex


class Entity:
    """A snapshot line: `fields` holds its key=value words, `flags` the others."""

    def __init__(self, words):
        self.fields = dict(word.split("=", 1) for word in words if "=" in word)
        self.flags = {word for word in words if "=" not in word}
        self.members = {}

    def __getitem__(self, key):
        return self.fields.get(key)


class Snapshot:
    def __init__(self, text):
        self.gaps = []
        self.spaces = {}
        entity = None
        for line in text.splitlines():
            first, *words = shlex.split(line)
            if line.startswith(" "):
                entity.members.setdefault(first, []).append((words[0], Entity(words[1:])))
            elif first == "gap":
                self.gaps.append(" ".join(words))
            elif words:
                entity = Entity(words[1:])
                self.spaces.setdefault(first, {})[words[0], entity["scope"]] = entity

    def find(self, space, name, scope=None):
        return self.spaces[space][name, scope]

    def names(self, space):
        return {name for name, _ in self.spaces.get(space, {})}


def dump_text(sigtrail, *inputs):
    output = sigtrail.folder / "dumped.snapshot"
    sigtrail.run("dump", *inputs, "-o", output, status=0)
    return output.read_text()


def dump(sigtrail, *inputs):
    return Snapshot(dump_text(sigtrail, *inputs))
