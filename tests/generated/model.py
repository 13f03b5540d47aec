"""An interface in no particular language, and random edits to it.

No edit can make it invalid. The writers replace a reference to what is gone, and ignore the traits
that mean nothing for a kind of declaration.
"""

import copy
import itertools
import random
from dataclasses import dataclass

WORDS = "open close read flush queue ring pool slot frame token shape batch".split()
BUILTINS = ["int", "unsigned", "long", "char", "short", "float", "double"]
TYPE_KINDS = {"struct", "union", "class", "enum", "typedef", "callback"}


@dataclass(frozen=True)
class Language:
    kinds: list
    homes: list
    traits: list
    member_traits: list


@dataclass
class Member:
    """A field, method, parameter or enumerator."""

    name: str
    type: object  # a builtin's name, or an earlier declaration's serial
    number: int
    traits: set


@dataclass
class Declaration(Member):
    serial: int
    kind: str
    home: str  # its header or module
    members: list


class Editor:
    def __init__(self, language, seed):
        self.language = language
        self.random = random.Random(seed)
        self.serials = itertools.count(1)
        self.declarations = []
        self.removed = []

    def name(self):
        return "_".join(self.random.sample(WORDS, 2)) + str(next(self.serials))

    def type(self, user):
        types = [d.serial for d in self.declarations if d.kind in TYPE_KINDS and d.serial < user]
        return self.random.choice(types if types and self.random.random() < 0.5 else BUILTINS)

    def traits(self, choices):
        return {trait for trait in choices if self.random.random() < 0.25}

    def member(self, user, traits):
        return Member(self.name(), self.type(user), self.random.randrange(4), self.traits(traits))

    def add(self, _=None):
        serial, language = next(self.serials), self.language
        count = self.random.randint(1, 4)
        self.declarations.append(
            Declaration(
                **vars(self.member(serial, language.traits)),
                serial=serial,
                kind=self.random.choice(language.kinds),
                home=self.random.choice(language.homes),
                members=[self.member(serial, language.member_traits) for _ in range(count)],
            )
        )

    def add_plain_function(self):
        """Every kind of evidence shows it, so that no two versions look alike."""
        self.add()
        self.declarations[-1].kind, self.declarations[-1].traits = "function", set()

    def remove(self, declaration):
        self.declarations.remove(declaration)
        self.removed.append(declaration)

    def restore(self, _):
        if self.removed:
            self.declarations.append(self.removed.pop(0))
            self.declarations.sort(key=lambda declaration: declaration.serial)

    def move(self, declaration):
        declaration.home = self.random.choice(self.language.homes)

    def move_neighbours(self, declaration):
        source, target = declaration.home, self.random.choice(self.language.homes)
        for each in self.declarations:
            if each.home == source:
                each.home = target

    def add_member(self, declaration):
        place = self.random.randint(0, len(declaration.members))
        member = self.member(declaration.serial, self.language.member_traits)
        declaration.members.insert(place, member)

    def remove_member(self, declaration):
        if len(declaration.members) > 1:
            declaration.members.remove(self.random.choice(declaration.members))

    def shuffle_members(self, declaration):
        self.random.shuffle(declaration.members)

    def part(self, declaration):
        """The declaration itself, or one of its members."""
        return self.random.choice([declaration, self.random.choice(declaration.members)])

    def rename(self, declaration):
        self.part(declaration).name = self.name()

    def retype(self, declaration):
        self.part(declaration).type = self.type(declaration.serial)

    def renumber(self, declaration):
        self.part(declaration).number = self.random.randrange(4)

    def toggle_trait(self, declaration):
        part = self.part(declaration)
        traits = self.language.traits if part is declaration else self.language.member_traits
        part.traits ^= {self.random.choice(traits)}

    def edit(self):
        common = [self.add, self.remove, self.move, self.rename, self.retype, self.toggle_trait]
        common += [self.add_member, self.remove_member]
        rare = [self.restore, self.move_neighbours, self.shuffle_members, self.renumber]
        self.random.choice(common * 2 + rare)(self.random.choice(self.declarations))


def history(language, seed, versions, size=32, edits=24):
    """Returns a list of declarations for each version."""
    editor = Editor(language, seed)
    for _ in range(size):
        editor.add()
    interfaces = []
    for _ in range(versions):
        interfaces.append(copy.deepcopy(editor.declarations))
        for _ in range(edits):
            editor.edit()
        editor.add_plain_function()
    return interfaces
