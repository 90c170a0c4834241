"""Decides which of two attempts at a lesson counts."""

from dataclasses import dataclass, replace

from autograder.inbox.receipt import Receipt

EARLIER_USED = "A later attempt is blank or unreadable, so an earlier one was graded."
UNORDERED = (
    "Two different attempts came under this id, with no time to order them. "
    "They may be two students'. The other is in the originals folder."
)


@dataclass(frozen=True)
class Rival:
    receipt: Receipt
    worked: bool
    time: float | None

    @property
    def order(self) -> float:
        return self.time or self.receipt.serial


@dataclass(frozen=True)
class Decision:
    new_counts: bool
    receipt: Receipt  # of the attempt that counts
    reason: str  # why the other doesn't


def decide(new: Rival, old: Rival, together: bool) -> Decision:
    """The latest attempt with work in it counts. With no time, the last collected is latest.

    `together` says that they were collected at once, so that not even that tells their order.
    """
    if new.time and old.time and new.time != old.time:
        is_later, ordered = new.time > old.time, True
    elif new.receipt.serial and old.receipt.serial and new.receipt.serial != old.receipt.serial:
        is_later, ordered = new.receipt.serial > old.receipt.serial, True
    else:
        is_later, ordered = True, False
    later, earlier = (new, old) if is_later else (old, new)
    winner, loser, reason = later, earlier, "A later attempt counts instead."
    spoiled = [r.receipt.spoiled for r in (new, old) if r.receipt.spoiled is not None]
    doubts = []
    if later.receipt.stray != earlier.receipt.stray:
        winner, loser = (earlier, later) if later.receipt.stray else (later, earlier)
        reason = "It was handed in for another lesson, and this lesson has its own submission."
    elif earlier.worked and not later.worked:
        winner, loser, reason = (
            earlier,
            later,
            "It is blank or unreadable, unlike an earlier attempt.",
        )
        spoiled.append(later.order)
        doubts.append(EARLIER_USED)
    elif together and not ordered and earlier.worked:
        doubts.append(UNORDERED)
    if any(order > winner.order for order in spoiled):
        doubts.append(EARLIER_USED)
    receipt = replace(
        winner.receipt,
        doubts=tuple(dict.fromkeys((*winner.receipt.doubts, *doubts))),
        passed_over=(*old.receipt.passed_over, loser.receipt.digest),
        spoiled=max(spoiled, default=None),
    )
    return Decision(winner is new, receipt, reason)
