"""The counts of a run of the oracle, which add up over pages."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    steps: int = 0
    sentences: int = 0
    claims: int = 0
    comments: int = 0  # the claims that are the listing's
    false: list = field(default_factory=list)
    unread: dict = field(default_factory=dict)  # "step.sentence" -> (why, its text)
    problems: list = field(default_factory=list)  # why a page could not be followed
    withdrawn: list = field(default_factory=list)  # why stackstep told a step more plainly

    def add_false(self, kind, step, index, detail):
        self.false.append({"kind": kind, "step": step.number, "title": step.title,
                           "sentence": (step.sentences or [""])[index], "detail": detail})

    def add_unread(self, step, index, reason):
        self.unread.setdefault(f"{step.number}.{index}", (reason, step.sentences[index]))


def summary(tallies, most=12):
    def total(name):
        return sum(getattr(tally, name) for tally in tallies)
    kinds = Counter(claim["kind"] for tally in tallies for claim in tally.false)
    unread = [pair for tally in tallies for pair in tally.unread.values()]
    reasons, examples = Counter(reason for reason, _ in unread), dict(unread)
    unknown = sum(n for reason, n in reasons.items() if reason.startswith("unknown form"))
    sentences = total("sentences") or 1
    lines = [f"{len(tallies):,} pages, {total('steps'):,} steps, {total('claims'):,} claims, "
             f"{kinds.total():,} false, on {sum(bool(tally.false) for tally in tallies):,} pages"]
    lines += [f"{count:9,}  {kind}" for kind, count in kinds.most_common()]
    lines.append(f"{total('comments'):,} of the claims are comments of the listing")
    lines.append(f"{sum(len(tally.withdrawn) for tally in tallies):,} steps failed stackstep's own "
                 "check, and were told more plainly")
    lines.append(f"{reasons.total():,} of {total('sentences'):,} sentences not read in full "
                 f"({reasons.total() / sentences:.1%}; of unknown form {unknown / sentences:.1%})")
    lines += [f"{count:9,}  {reason}\n{'':13}as in: {examples[reason]}"
              for reason, count in reasons.most_common(most)]
    return "\n".join(lines)
