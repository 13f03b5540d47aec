"""Fixtures state both releases in one text: `old|new` between backticks is what differs."""

import re

OLD, NEW = 0, 1


def pick(text, side):
    return re.sub(r"`([^`|]*)\|([^`]*)`", lambda choice: choice[side + 1], text)
